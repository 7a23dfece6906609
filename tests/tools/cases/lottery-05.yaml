model:
  objectives: {name: cost, goal: minimise, unit: USD}
  variables:
    course: {kind: decision, options: [settle, trial]}
    verdict: {kind: chance, only_if: course == trial, table: {lose: 40%, win: rest}}
    damages:
      kind: chance
      only_if: verdict == lose
      states: {heavy: 1200000, light: 500000}
      table: {heavy: 0.25, light: rest}
    bill: {kind: utility, value: 410000 if course == settle else 90000 + damages}
