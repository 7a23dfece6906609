inputs: {test_price: 150}
model:
  objectives: {name: cost, goal: minimise, unit: USD}
  variables:
    blight: {kind: chance, table: {yes: 60%, no: rest}}
    leaf_test:
      kind: chance
      states: [positive, negative]
      table:
        - {when: blight == yes, chances: {positive: 75%, negative: rest}}
        - {when: blight == no, chances: {positive: 30%, negative: rest}}
    field: {kind: decision, options: [spray, leave], sees: leaf_test}
    bill: {kind: utility, value: 3000 if field == spray else 20000 * blight}
questions: value_of(leaf_test) > test_price
