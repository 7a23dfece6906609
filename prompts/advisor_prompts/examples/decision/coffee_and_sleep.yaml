text: |
  In our staff survey, 48% of coffee drinkers sleep badly, against 31% of the others, though the coffee drinkers also work more nights. How much would giving up coffee improve someone's sleep?
outline: An effect to be worked out from observed rates, with a confounder. The rates are not effects of a choice.
reply: {kind: redirect, topic: causal}
