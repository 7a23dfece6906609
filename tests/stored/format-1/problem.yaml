format: 1
inputs:
  chance_it_catches: {value: 0.4, label: chance it catches, unit: probability, source: {kind: stated, quote: I'd say 40% it catches on}}
  payoff_if_it_catches: {value: 500000, label: payoff if it catches, unit: USD, source: {kind: stated, quote: +$500k net}}
  loss_otherwise: {value: 220000, label: loss otherwise, unit: USD, source: {kind: stated, quote: we're down $220k}}
  survey_price: {value: 18000, label: survey price, unit: USD, source: {kind: stated, quote: "survey first for 18k: when a"}}
  hit_rate_survey: {value: 0.8, label: hit rate of the survey, unit: probability, source: {kind: stated, quote: come back positive 8 times in 10}}
  false_alarm_rate_survey: {value: 0.3, label: false-alarm rate of the survey, unit: probability, source: {kind: stated, quote: come back positive 3 times in 10 for duds}}
model:
  kind: network
  objectives: {name: profit, unit: USD}
  variables:
    plan:
      kind: decision
      options: [survey first, launch blind, stay out]
    outcome:
      kind: chance
      label: the outcome
      table: {it catches: chance_it_catches, otherwise: rest}
    result:
      kind: chance
      label: the survey
      states: [positive, negative]
      only_if: plan == 'survey first'
      table:
        - {when: {outcome: it catches}, chances: {positive: hit_rate_survey, negative: rest}}
        - {when: {outcome: otherwise}, chances: {positive: false_alarm_rate_survey, negative: rest}}
    follow_up:
      kind: decision
      options: [launch, stay out]
      sees: [result]
      only_if: plan == 'survey first'
    fee:
      kind: utility
      label: the survey's price
      value:
        - {when: {plan: survey first}, value: -survey_price}
        - {value: 0}
    total:
      kind: utility
      label: the payoff
      value:
        - {when: (plan == 'launch blind' or follow_up == 'launch') and outcome == 'it catches', value: payoff_if_it_catches}
        - {when: (plan == 'launch blind' or follow_up == 'launch') and outcome == 'otherwise', value: -loss_otherwise}
        - {when: (plan == 'stay out' or follow_up == 'stay out'), value: 0}
questions: [best]
