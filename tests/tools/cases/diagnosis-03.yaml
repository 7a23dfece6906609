model:
  variables:
    thrombosis: {kind: chance, table: {present: 30%, absent: rest}}
    assay:
      kind: chance
      states: [positive, negative]
      table:
        - {when: thrombosis == present, chances: {positive: 96%, negative: rest}}
        - {when: thrombosis == absent, chances: {negative: 45%, positive: rest}}
    ultrasound:
      kind: chance
      states: [positive, negative]
      table:
        - {when: thrombosis == present, chances: {positive: 89%, negative: rest}}
        - {when: thrombosis == absent, chances: {negative: 95%, positive: rest}}
questions: P(thrombosis=present | assay=positive, ultrasound=negative)
