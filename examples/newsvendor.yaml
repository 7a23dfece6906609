# How many loaves to bake? Shows a continuous quantity, options that carry numbers, and inputs known only as ranges.
# The answer is sampled, and says with what error.
format: 1
title: The morning bake
inputs:
  price: {value: 5, unit: USD, label: price of a loaf}
  unit_cost: {low: 1.5, high: 2.5, unit: USD, label: cost of a loaf}
  usual_demand: {low: 90, likely: 100, high: 140}
  spread: {value: 20, label: standard deviation of demand}
model:
  kind: network
  objectives: {name: profit, goal: maximise, unit: USD}
  variables:
    batch: {kind: decision, label: loaves to bake, options: [80, 100, 120, 140]}
    demand: {kind: quantity, value: "max(0, normal(usual_demand, spread))"}
    takings:
      kind: utility
      value: price * min(batch, demand) - unit_cost * batch
questions:
  - best
  - value_of(demand)
  - P(demand > batch | batch=120)
