model:
  objectives: {name: life, unit: QALYs}
  variables:
    treatment: {kind: decision, options: [Surgery, Stenting, Medication]}
    operation: {kind: chance, only_if: treatment == Surgery, table: {death: 4%, survival: rest}}
    recovery:
      kind: chance
      only_if: operation == survival
      states: {full: 14, deficit: 7}
      table: {full: 80%, deficit: rest}
    stent:
      kind: chance
      only_if: treatment == Stenting
      states: {death: 0, durable: 13, restenosis: 9}
      table: {death: 1%, durable: 64%, restenosis: 35%}
    years: {kind: utility, value: 10.2 if treatment == Medication else recovery + stent}
