# Raiffa's oil wildcatter (Decision Analysis, 1968), in thousands of dollars: test the site first, or just decide?
# Shows two decisions in sequence, a result that exists only if it is bought, and the value of information.
format: 1
title: Oil wildcatter
inputs:
  p_dry: {value: 50%, label: chance of a dry hole}
  wet_share: {value: 60%, unit: probability, label: share of strikes that are only wet}
  test_cost: {value: 10, label: cost of the seismic test}
  drilling_cost: 70
  wet_revenue: 120
  soaking_revenue: 270
model:
  kind: network
  objectives: {name: profit, goal: maximise}
  variables:
    test:
      kind: decision
      options: [test first, skip the test]
    oil:
      kind: chance
      # A state can carry a number, so `oil` can stand in a sum.
      states: {dry: 0, wet: wet_revenue, soaking: soaking_revenue}
      # Written this way, wet and soaking stay at 3 to 2 when p_dry is varied.
      table: {dry: p_dry, wet: (1 - p_dry) * wet_share, soaking: rest}
    pattern:
      kind: chance
      label: the seismic pattern
      states: [closed, open, diffuse]
      only_if: test == 'test first'
      table:
        - {when: oil == dry, chances: {closed: 0.1, open: 0.3, diffuse: rest}}
        - {when: oil == wet, chances: {closed: 0.3, open: 0.4, diffuse: rest}}
        - {when: oil == soaking, chances: {closed: 0.5, open: 0.4, diffuse: rest}}
    drilling:
      kind: decision
      options: [drill, walk away]
      sees: [pattern]
    fee:
      kind: utility
      value: -test_cost if test == 'test first' else 0
    well:
      kind: utility
      value: oil - drilling_cost if drilling == drill else 0
questions:
  - best
  - value_of(pattern)
  - value_of(oil)
  - best(test='test first', pattern=diffuse)
