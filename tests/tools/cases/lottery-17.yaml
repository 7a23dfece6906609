model:
  objectives: {name: profit, unit: USD}
  variables:
    game: {kind: decision, options: [finish, publisher, shelve]}
    reception:
      kind: chance
      states: {hit: 4000000, okay: 1000000, flop: 100000}
      table: {hit: 15%, okay: 35%, flop: rest}
    money:
      kind: utility
      value:
        - {when: game == finish, value: reception - 900000}
        - {when: game == publisher, value: 250000}
        - {when: game == shelve, value: 0}
