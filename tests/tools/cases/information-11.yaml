model:
  objectives: {name: net value, unit: USD}
  variables:
    today: {kind: decision, options: {auction: 5000000, pilot: -4000000}}
    result: {kind: chance, only_if: today == pilot, table: {strong: 0.3, marginal: 0.3, negative: rest}}
    next_step:
      kind: decision
      only_if: result in [strong, marginal]
      options: {sell: 3000000, trial: -12000000}
    approval:
      kind: chance
      only_if: next_step == trial
      table:
        - {when: result == strong, chances: {yes: 0.7, no: rest}}
        - {when: result == marginal, chances: {yes: 0.2, no: rest}}
    money: {kind: utility, value: today + next_step + 60000000 * approval}
