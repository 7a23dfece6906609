model:
  objectives: {name: profit, unit: USD}
  variables:
    productive: {kind: chance, table: {yes: 35%, no: rest}}
    survey:
      kind: chance
      states: [favourable, unfavourable]
      table:
        - {when: productive == yes, chances: {favourable: 85%, unfavourable: rest}}
        - {when: productive == no, chances: {favourable: 25%, unfavourable: rest}}
    site: {kind: decision, options: [drill, abandon]}
    well: {kind: utility, value: 800000 * productive - 200000 if site == drill else 0}
questions: value_of(survey)
