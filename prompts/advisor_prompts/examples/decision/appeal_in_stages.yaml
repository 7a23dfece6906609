text: |
  The tax office wants £30,000. We have already paid an accountant £2,000. We can pay up, or object, which costs £3,000 and succeeds 40% of the time. If it fails we can pay up or go to tribunal for a further £8,000, where we win one time in three. Winning at either stage cancels the bill. What should we do?
outline: Costs, a sunk cost, and a second choice that arises only after a failure.
reply:
  kind: draft
  problem:
    title: The tax bill
    inputs:
      bill: {label: tax bill, value: 30000, unit: GBP, source: {kind: stated, quote: "wants £30,000"}}
      objection_cost: {label: cost of objecting, value: 3000, unit: GBP, source: {kind: stated, quote: "costs £3,000"}}
      p_objection: {label: chance the objection succeeds, value: 0.4, unit: probability, source: {kind: stated, quote: succeeds 40%}}
      tribunal_cost: {label: cost of the tribunal, value: 8000, unit: GBP, source: {kind: stated, quote: "a further £8,000"}}
      p_tribunal: {label: chance of winning at tribunal, value: 0.333333, unit: probability, source: {kind: stated, quote: one time in three}}
    model:
      objectives: {name: cost, goal: minimise, unit: GBP}
      variables:
        response: {kind: decision, options: [pay up, object]}
        objection: {kind: chance, label: the objection, only_if: response == 'object', table: {upheld: p_objection, rejected: rest}}
        next_step: {kind: decision, options: [pay up, go to tribunal], sees: objection, only_if: objection == 'rejected'}
        ruling: {kind: chance, label: the ruling, only_if: next_step == 'go to tribunal', table: {won: p_tribunal, lost: rest}}
        fees: {kind: utility, value: objection_cost * (response == 'object') + tribunal_cost * (next_step == 'go to tribunal')}
        tax: {kind: utility, value: 0 if objection == 'upheld' or ruling == 'won' else bill}
    questions: best
  unused:
    - {quote: "paid an accountant £2,000", reason: already spent}
