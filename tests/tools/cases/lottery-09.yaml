inputs: {owned: 250000, loss: 160000, premium: 9500, covered: 0.5}
model:
  objectives: {name: final wealth, unit: USD}
  risk: {kind: utility, formula: sqrt(x)}
  variables:
    cover: {kind: decision, options: [insure, carry]}
    hail: {kind: chance, table: {yes: 0.1, no: rest}}
    orchard: {kind: utility, value: owned - loss * hail}
    policy: {kind: utility, value: covered * loss * hail - premium if cover == insure else 0}
