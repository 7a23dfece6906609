text: |
  Pass counts from our school (passed / sat):

  | | Tutored | Not tutored |
  |---|---|---|
  | Behind | 42/70 | 10/20 |
  | On track | 27/30 | 68/80 |

  Teachers send the pupils who are behind at the start of term to tutoring far more often, and those pupils pass less anyway. Does tutoring raise the pass rate?
outline: Counts by treatment and one stated confounder. A verdict on the sign of the effect.
reply:
  kind: draft
  problem:
    title: Does tutoring help?
    inputs:
      n1: {value: 42, source: {kind: stated, quote: 42/70, cell: {row: Behind, column: Tutored}}}
      n2: {value: 70, source: {kind: stated, quote: 42/70, cell: {row: Behind, column: Tutored}}}
      n3: {value: 10, source: {kind: stated, quote: 10/20, cell: {row: Behind, column: Not tutored}}}
      n4: {value: 20, source: {kind: stated, quote: 10/20, cell: {row: Behind, column: Not tutored}}}
      n5: {value: 27, source: {kind: stated, quote: 27/30, cell: {row: On track, column: Tutored}}}
      n6: {value: 30, source: {kind: stated, quote: 27/30, cell: {row: On track, column: Tutored}}}
      n7: {value: 68, source: {kind: stated, quote: 68/80, cell: {row: On track, column: Not tutored}}}
      n8: {value: 80, source: {kind: stated, quote: 68/80, cell: {row: On track, column: Not tutored}}}
    model:
      variables:
        start: {kind: chance, label: standing at the start, states: [behind, on track]}
        tutored: {kind: chance}
        passed: {kind: chance}
      arrows:
        - says: start -> tutored, passed
          source: {kind: stated, quote: "Teachers send the pupils who are behind at the start of term to tutoring far more often, and those pupils pass less anyway"}
        - {says: tutored -> passed, source: assumed}
      facts:
        count(start=behind, tutored=yes, passed=yes): n1
        count(start=behind, tutored=yes): n2
        count(start=behind, tutored=no, passed=yes): n3
        count(start=behind, tutored=no): n4
        count(start=on track, tutored=yes, passed=yes): n5
        count(start=on track, tutored=yes): n6
        count(start=on track, tutored=no, passed=yes): n7
        count(start=on track, tutored=no): n8
    questions: ["effect(tutored -> passed) > 0"]
