# Why won't the car start? Shows a model with no decision, how one cause explains another away,
# and the difference between seeing something and setting it.
format: 1
title: The car will not start
inputs:
  p_flat: {value: 2%, label: chance of a flat battery}
  p_empty: {value: 1%, label: chance of an empty tank}
  p_other: {value: 0.5%, label: chance of some other failure to start}
  dim_if_flat: {value: 90%, label: chance of dim lights with a flat battery}
  dim_if_charged: {value: 5%, label: chance of dim lights with a charged battery}
model:
  kind: network
  variables:
    battery: {kind: chance, table: {flat: p_flat, charged: rest}}
    tank: {kind: chance, table: {empty: p_empty, fuelled: rest}}
    engine:
      kind: chance
      states: [dead, running]
      table:
        - {when: battery == flat or tank == empty, chances: {dead: 1}}
        - {chances: {dead: p_other, running: rest}}
    lights:
      kind: chance
      states: [dim, bright]
      table:
        - {when: battery == flat, chances: {dim: dim_if_flat, bright: rest}}
        - {chances: {dim: dim_if_charged, bright: rest}}
questions:
  - P(battery | engine=dead)
  - P(tank=empty | engine=dead)
  - P(tank=empty | engine=dead, lights=dim) # The battery now explains it.
  - P(tank=empty | engine=dead, do(lights=dim)) # Dimming them yourself tells you nothing.
