# After Cox: a treatment that is better on average can be worse for half of the patients.
# Shows a decision that sees something, so that the answer is a rule. Remove `sees` to get the best single treatment.
format: 1
title: Treatment by sex
inputs:
  p_male: {value: 50%, label: share of patients who are men}
  old_rate: {value: 50%, label: cure rate of the old treatment}
  new_rate_men: {value: 100%, label: cure rate of the new treatment in men}
  new_rate_women: {value: 10%, label: cure rate of the new treatment in women}
model:
  kind: network
  objectives: {name: cure rate, goal: maximise, unit: probability}
  variables:
    sex:
      kind: chance
      table: {male: p_male, female: rest}
    treatment:
      kind: decision
      options: [new treatment, old treatment]
      sees: [sex]
    cured:
      kind: chance
      table: # The first row that holds applies.
        - {when: treatment == 'old treatment', chances: {yes: old_rate, no: rest}}
        - {when: sex == male, chances: {yes: new_rate_men, no: rest}}
        - {when: sex == female, chances: {yes: new_rate_women, no: rest}}
    success:
      kind: utility
      value: cured # In sums, yes is 1 and no is 0.
questions:
  - best
  - P(cured=yes | do(treatment='new treatment'))
  - P(cured=yes | do(treatment='new treatment'), sex=female)
