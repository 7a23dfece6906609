model:
  objectives: {name: profit, unit: USD}
  variables:
    footfall: {kind: chance, table: {High: 30%, Medium: 50%, Low: 20%}}
    pop_up:
      kind: chance
      states: [Busy, So-so, Dead]
      table:
        - {when: footfall == High, chances: {Busy: 70%, So-so: 20%, Dead: 10%}}
        - {when: footfall == Medium, chances: {Busy: 25%, So-so: 50%, Dead: 25%}}
        - {when: footfall == Low, chances: {Busy: 5%, So-so: 25%, Dead: 70%}}
    shop: {kind: decision, options: [Full cafe, Kiosk, Don't open], sees: pop_up}
    result:
      kind: utility
      value:
        - {when: {shop: Full cafe, footfall: High}, value: 260000}
        - {when: {shop: Full cafe, footfall: Medium}, value: 40000}
        - {when: {shop: Full cafe, footfall: Low}, value: -180000}
        - {when: {shop: Kiosk, footfall: High}, value: 70000}
        - {when: {shop: Kiosk, footfall: Medium}, value: 30000}
        - {when: {shop: Kiosk, footfall: Low}, value: -20000}
        - {when: {shop: Don't open}, value: 0}
questions: value_of(pop_up)
