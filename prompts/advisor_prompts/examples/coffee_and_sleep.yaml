text: |
  In our staff survey, 48% of coffee drinkers sleep badly, against 31% of the others, though the coffee drinkers also work more nights. How much would giving up coffee improve someone's sleep?
outline: An effect estimated from observed rates, with a confounder. No tool does that.
reply: {kind: decline, reason: no_tool}
