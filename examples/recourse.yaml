# What would get this loan approved? Shows structural equations with unknown background terms, and how
# advice that follows the arrows differs from advice that ignores them. After Karimi, Schölkopf and Valera.
format: 1
title: A refused loan
inputs:
  saving_rate: {value: 0.3, label: share of salary that is saved}
  savings_weight: {value: 5, label: weight of savings in the bank's score}
  bar: {value: 225000, unit: USD, label: score needed}
model:
  kind: network
  variables:
    salary: {kind: quantity, unit: USD}
    other_savings: {kind: quantity, unit: USD, hidden: true}
    savings: {kind: quantity, unit: USD, value: saving_rate * salary + other_savings}
    approved: {kind: chance, holds_if: salary + savings_weight * savings >= bar}
questions:
  - recourse(approved=yes | salary=75000, savings=25000, change=[salary])
  - nearest(approved=yes | salary=75000, savings=25000, change=[salary]) # As if savings stood still.
  - recourse(approved=yes | salary=75000, savings=25000) # A dollar of savings counts as a dollar of salary.
  - "recourse(approved=yes | salary=75000, savings=25000, cost=[salary: 1, savings: 3], limits=[salary <= 80000])"
