# Survey the market first, launch blind, or stay out?
format: 1
title: Taking the app to Brazil
inputs:
  p_hit: {value: 40%, label: chance it catches on}
  gain: {value: 500000, unit: USD, label: gain if it catches on}
  loss: {value: 220000, unit: USD, label: loss if it flops}
  price: {value: 18000, unit: USD, label: survey price}
  hit_rate: {value: 0.8, label: chance of a positive survey for a hit}
  false_alarm: {value: 0.3, label: chance of a positive survey for a dud}
model:
  kind: network
  objectives: {name: profit, goal: maximise, unit: USD}
  variables:
    plan:
      kind: decision
      options: [survey first, launch blind, stay out]
    market:
      kind: chance
      table: {hit: p_hit, dud: rest}
    result:
      kind: chance
      label: the survey
      states: [positive, negative]
      only_if: plan == 'survey first'
      table:
        - {when: market == hit, chances: {positive: hit_rate, negative: rest}}
        - {when: market == dud, chances: {positive: false_alarm, negative: rest}}
    follow_up:
      kind: decision
      options: [launch, stay out]
      only_if: plan == 'survey first'
      sees: [result]
    fee:
      kind: utility
      value: -price if plan == 'survey first' else 0
    sales:
      kind: utility
      value:
        - {when: plan == 'stay out' or follow_up == 'stay out', value: 0}
        - {when: market == hit, value: gain}
        - {when: market == dud, value: -loss}
questions: [best]
