text: |
  I have savings of $40,000 and use log utility of total wealth. My employer offers a $12,000 bonus in cash, or shares that will be worth $70,000 if the flotation happens (3 to 1 against) and nothing otherwise. Which should I take?
outline: A stated utility function of final wealth, and a chance given as odds.
reply:
  kind: draft
  problem:
    title: Cash or shares
    inputs:
      savings: {label: amount saved, value: 40000, unit: USD, source: {kind: stated, quote: "savings of $40,000"}}
      bonus: {label: cash bonus, value: 12000, unit: USD, source: {kind: stated, quote: "$12,000 bonus"}}
      share_worth: {label: worth of the shares after a flotation, value: 70000, unit: USD, source: {kind: stated, quote: "worth $70,000"}}
      odds_against: {label: odds against the flotation, value: 3, source: {kind: stated, quote: 3 to 1 against}}
    model:
      objectives: {name: wealth, goal: maximise, unit: USD}
      risk: {kind: utility, formula: ln(x)}
      variables:
        offer: {kind: decision, options: [take the cash, take the shares]}
        flotation: {kind: chance, table: {yes: 1 / (odds_against + 1), no: rest}}
        already_saved: {kind: utility, value: savings}
        payout: {kind: utility, value: bonus if offer == 'take the cash' else share_worth * flotation}
    questions: best
