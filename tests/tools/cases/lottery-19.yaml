model:
  objectives: {name: profit, unit: USD}
  variables:
    venue: {kind: decision, options: [amphitheatre, ballroom]}
    rain: {kind: chance, table: {yes: 0.3, no: rest}}
    rival: {kind: chance, table: {yes: 0.2, no: rest}}
    takings:
      kind: utility
      value:
        - {when: venue == ballroom, value: 18000 if rival else 27000}
        - {when: rain and rival, value: -22000}
        - {when: rain, value: -10000}
        - {when: rival, value: 30000}
        - {value: 48000}
