model:
  objectives: {name: profit, unit: USD}
  variables:
    project: {kind: decision, options: [rewrite, loyalty]}
    rewrite_works: {kind: chance, table: {yes: 50%, no: rest}}
    loyalty_works: {kind: chance, table: {yes: 1 / 5, no: rest}}
    build: {kind: utility, value: -40000 if project == rewrite else -15000}
    income:
      kind: utility
      value:
        - {when: project == rewrite, value: 150000 if rewrite_works else 30000}
        - {when: project == loyalty, value: 220000 if loyalty_works else 20000}
