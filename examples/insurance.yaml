# Insurance loses money on average, and can still be the right choice. Shows a stated utility function.
# Try `risk: {kind: cvar, tail: 5%}` or `risk: {kind: exponential, tolerance: 200000}`, or remove `risk`.
format: 1
title: Insuring the workshop
inputs:
  assets: {value: 400000, unit: USD}
  p_fire: {value: 2%, label: chance of a fire}
  damage: {value: 300000, unit: USD}
  premium: {value: 7500, unit: USD}
model:
  kind: network
  objectives: {name: wealth, goal: maximise, unit: USD}
  risk: {kind: utility, formula: ln(x)} # x is the total of the utilities below, so they include what is already owned.
  variables:
    cover: {kind: decision, options: [insure, carry the risk]}
    fire: {kind: chance, table: {yes: p_fire, no: rest}}
    final_wealth:
      kind: utility
      value:
        - {when: cover == insure, value: assets - premium}
        - {when: fire == yes, value: assets - damage}
        - {value: assets}
questions: [best, control_of(fire)]
