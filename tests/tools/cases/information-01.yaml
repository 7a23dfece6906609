model:
  objectives: {name: NPV, unit: USD}
  variables:
    size: {kind: decision, options: [Small, Medium, Large]}
    demand: {kind: chance, table: {Weak: 0.3, Steady: 0.45, Booming: 0.25}}
    plant:
      kind: utility
      value:
        - {when: {size: Small, demand: Weak}, value: 1000000}
        - {when: {size: Small, demand: Steady}, value: 1400000}
        - {when: {size: Small, demand: Booming}, value: 1500000}
        - {when: {size: Medium, demand: Weak}, value: 200000}
        - {when: {size: Medium, demand: Steady}, value: 2200000}
        - {when: {size: Medium, demand: Booming}, value: 2800000}
        - {when: {size: Large, demand: Weak}, value: -2000000}
        - {when: {size: Large, demand: Steady}, value: 1600000}
        - {when: {size: Large, demand: Booming}, value: 5000000}
questions: value_of(demand)
