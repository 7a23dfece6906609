table: |
  1,800 rows
  exam: number, 90 distinct, about 10 to 100
  female: binary, 2 distinct, levels 0 / 1
  bursary: binary, 2 distinct, levels 0 / 1
  graduated: binary, 2 distinct, levels 0 / 1
text: |
  Our college has run the scheme for 12 years. Students scoring 70 or more in the entrance exam get a bursary. What does it do to the chance of graduating?
outline: A cutoff of one column decides the treatment.
reply:
  kind: draft
  problem:
    title: The bursary and graduation
    inputs:
      pass_mark: {label: mark needed for a bursary, value: 70, source: {kind: stated, quote: scoring 70 or more}}
    questions: ["effect(bursary -> graduated, running=exam, cutoff=pass_mark)"]
  unused:
    - {quote: 12 years, reason: the age of the scheme}
