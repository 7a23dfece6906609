model:
  objectives: {name: profit, unit: USD}
  variables:
    plan: {kind: decision, options: [survey, launch blind, stay out]}
    market: {kind: chance, states: {hit: 500000, dud: -220000}, table: {hit: 40%, dud: rest}}
    result:
      kind: chance
      states: [positive, negative]
      only_if: plan == survey
      table:
        - {when: market == hit, chances: {positive: 8 / 10, negative: rest}}
        - {when: market == dud, chances: {positive: 3 / 10, negative: rest}}
    follow_up: {kind: decision, options: [launch, stay out], only_if: plan == survey, sees: result}
    fee: {kind: utility, value: -18000 * (plan == survey)}
    sales: {kind: utility, value: market if plan == 'launch blind' or follow_up == launch else 0}
