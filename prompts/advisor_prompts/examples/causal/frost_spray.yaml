text: |
  In a randomised trial on 600 vines, 8% of sprayed vines got leaf scorch, against 2% of the rest. Spraying never protects a vine from scorch. Mine was sprayed and is scorched. What is the chance that the spray is to blame?
outline: Rates from a trial, a stated monotone link, and blame in one case.
reply:
  kind: draft
  problem:
    title: Did the spray scorch it?
    inputs:
      p_sprayed: {value: 0.08, unit: probability, source: {kind: stated, quote: 8% of sprayed vines}}
      p_unsprayed: {value: 0.02, unit: probability, source: {kind: stated, quote: 2% of the rest}}
    model:
      variables:
        sprayed: {kind: chance}
        scorched: {kind: chance}
      arrows:
        - {says: sprayed -> scorched, source: assumed}
      assumptions:
        - {says: randomised(sprayed), source: {kind: stated, quote: In a randomised trial}}
        - {says: monotone(sprayed=yes -> scorched=yes), source: {kind: stated, quote: Spraying never protects a vine from scorch}}
      facts:
        P(scorched=yes | sprayed=yes): p_sprayed
        P(scorched=yes | sprayed=no): p_unsprayed
    questions: ["necessity(sprayed=yes -> scorched=yes)"]
  unused:
    - {quote: 600 vines, reason: a sample size}
