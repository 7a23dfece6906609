model:
  variables:
    line: {kind: chance, table: {Northgate: 55%, Riverside: 30%, Hilltop: 15%}}
    jar:
      kind: chance
      states: [cracked, whole]
      table:
        - {when: line == Northgate, chances: {cracked: 1.0%, whole: rest}}
        - {when: line == Riverside, chances: {cracked: 2.5%, whole: rest}}
        - {when: line == Hilltop, chances: {cracked: 6.0%, whole: rest}}
questions: P(line | jar=cracked)
