inputs: {p_replica: 3%, p_balancer: 1%, quorum: 2}
model:
  variables:
    a_up: {kind: chance, table: {no: p_replica, yes: rest}}
    b_up: {kind: chance, table: {no: p_replica, yes: rest}}
    c_up: {kind: chance, table: {no: p_replica, yes: rest}}
    balancer: {kind: chance, table: {down: p_balancer, up: rest}}
    service:
      kind: chance
      states: [down, up]
      table:
        - {when: balancer == down or a_up + b_up + c_up < quorum, chances: {down: 1}}
        - {chances: {up: 1}}
questions: P(service=down)
