model:
  objectives: {name: spend, goal: minimise, unit: USD}
  variables:
    warranty: {kind: decision, options: [buy, skip]}
    fault:
      kind: chance
      states: {board: 700, smaller: 150, nothing: 0}
      table: {board: 8%, smaller: 12%, nothing: rest}
    bill: {kind: utility, value: 189 if warranty == buy else fault}
