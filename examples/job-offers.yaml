# Two objectives, and no weight between them. The weight is a missing input, so the answer says where the choice flips,
# and rules out the option that no weight could favour. Add `weight: 1` to pay and `weight: 30` to commuting to settle it.
format: 1
title: Three job offers
inputs:
  p_bonus: {value: 25%, label: chance of the bonus}
model:
  kind: network
  objectives:
    - {name: pay, goal: maximise, unit: USD}
    - {name: commuting, goal: minimise, unit: hours}
  variables:
    job: {kind: decision, options: [city, suburb, airport]}
    bonus: {kind: chance, table: {yes: p_bonus, no: rest}}
    salary:
      kind: utility
      objective: pay
      value:
        - {when: job == city, value: 80000 + 20000 * bonus}
        - {when: job == suburb, value: 73000}
        - {when: job == airport, value: 72000}
    travel:
      kind: utility
      objective: commuting
      value:
        - {when: job == city, value: 450}
        - {when: job == suburb, value: 150}
        - {when: job == airport, value: 300}
