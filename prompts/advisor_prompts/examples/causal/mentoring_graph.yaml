text: |
  Seniority affects who gets a mentor and who is promoted. Ambition, which we can't measure, drives both conference attendance and promotion, and seniority affects conference attendance too. Mentoring affects promotion, and there are no other links. Is it better to compare mentored and unmentored staff within each level of seniority than to compare them overall?
outline: Arrows with a hidden variable and no numbers. Two analyses are compared.
reply:
  kind: draft
  problem:
    title: Mentoring and promotion
    model:
      variables:
        seniority: {kind: chance, states: [senior, junior]}
        mentored: {kind: chance}
        ambition: {kind: chance, hidden: true}
        conference: {kind: chance, label: conference attendance}
        promoted: {kind: chance}
      arrows:
        - {says: "seniority -> mentored, promoted", source: {kind: stated, quote: Seniority affects who gets a mentor and who is promoted}}
        - {says: "ambition -> conference, promoted", source: {kind: stated, quote: drives both conference attendance and promotion}}
        - {says: seniority -> conference, source: {kind: stated, quote: seniority affects conference attendance too}}
        - {says: mentored -> promoted, source: {kind: stated, quote: Mentoring affects promotion}}
      assumptions:
        - {says: complete, source: {kind: stated, quote: there are no other links}}
    questions: ["adjust(mentored -> promoted, by=[seniority], rather_than=[])"]
