text: |
  Swift carries 60% of our parcels and Pigeon Post the remainder. Swift delivers 4% late, Pigeon Post 11%. A customer says theirs was late. Which courier most likely had it?
outline: The likeliest cause of something observed.
reply:
  kind: draft
  problem:
    title: Which courier had the late parcel
    inputs:
      share_swift: {label: share of parcels that Swift carries, value: 0.6, unit: probability, source: {kind: stated, quote: carries 60%}}
      late_swift: {label: chance Swift is late, value: 0.04, unit: probability, source: {kind: stated, quote: delivers 4% late}}
      late_pigeon: {label: chance Pigeon Post is late, value: 0.11, unit: probability, source: {kind: stated, quote: Pigeon Post 11%}}
    model:
      variables:
        courier: {kind: chance, label: the courier, table: {Swift: share_swift, Pigeon Post: rest}}
        parcel:
          kind: chance
          label: the parcel
          states: [late, on time]
          table:
            - {when: courier == 'Swift', chances: {late: late_swift, on time: rest}}
            - {chances: {late: late_pigeon, on time: rest}}
    questions: ["P(courier | parcel=late)"]
