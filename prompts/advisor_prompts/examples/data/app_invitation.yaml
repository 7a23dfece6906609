table: |
  5,000 rows
  invited: binary, 2 distinct, levels 0 / 1
  uses_app: binary, 2 distinct, levels 0 / 1
  tenure: number, 120 distinct, about 0 to 120
  bill: number, 4,100 distinct, about 15 to 240
text: |
  We invited a random half of our customers to try the energy app, and some of them took it up. Tenure is a baseline characteristic. How much does using the app change the bill?
outline: A randomised offer is an instrument for the uptake.
reply:
  kind: draft
  problem:
    title: The app and the bill
    model:
      arrows:
        - {says: invited -> uses_app, source: {kind: stated, quote: "We invited a random half of our customers to try the energy app, and some of them took it up"}}
        - {says: "tenure -> uses_app, bill", source: {kind: stated, quote: Tenure is a baseline characteristic}}
        - {says: "uses_app -> bill; uses_app <-> bill", source: assumed}
      assumptions:
        - {says: randomised(invited), source: {kind: stated, quote: We invited a random half of our customers}}
    questions: ["effect(uses_app -> bill, instrument=[invited])"]
