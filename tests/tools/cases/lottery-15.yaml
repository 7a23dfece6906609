model:
  objectives: {name: total cost, goal: minimise, unit: USD}
  variables:
    protection: {kind: decision, options: {accept: 0, barriers: 140000, wall: 520000}}
    flood: {kind: chance, table: {minor: 22%, major: 6%, none: rest}}
    build: {kind: utility, value: protection}
    damage:
      kind: utility
      value:
        - {when: {protection: accept, flood: minor}, value: 600000}
        - {when: {protection: accept, flood: major}, value: 4500000}
        - {when: {protection: barriers, flood: minor}, value: 50000}
        - {when: {protection: barriers, flood: major}, value: 3000000}
        - {when: {protection: wall, flood: minor}, value: 0}
        - {when: {protection: wall, flood: major}, value: 400000}
        - {value: 0}
