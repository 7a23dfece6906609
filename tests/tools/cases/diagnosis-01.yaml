model:
  variables:
    condition: {kind: chance, table: {present: 1 / 250, absent: rest}}
    screening:
      kind: chance
      states: [positive, negative]
      table:
        - {when: condition == present, chances: {positive: 92%, negative: rest}}
        - {when: condition == absent, chances: {positive: 6%, negative: rest}}
questions: P(condition=present | screening=positive)
