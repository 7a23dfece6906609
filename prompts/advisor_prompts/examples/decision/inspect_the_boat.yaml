text: |
  There's a 1998 sloop I could buy for €21k and resell. If the hull is sound, which I put at 7 in 10, it fetches €30,000; if not, €9,000. A yard would inspect it first for €600. They flag 85% of bad hulls, and 10% of sound ones too. Buy it, inspect first, or walk away?
outline: One choice of three; after an inspection, a second choice that sees the report.
reply:
  kind: draft
  problem:
    title: Buying the sloop
    inputs:
      price: {label: price of the boat, value: 21000, unit: EUR, source: {kind: stated, quote: buy for €21k}}
      p_sound: {label: chance the hull is sound, value: 0.7, unit: probability, source: {kind: stated, quote: put at 7 in 10}}
      resale_sound: {label: resale price with a sound hull, value: 30000, unit: EUR, source: {kind: stated, quote: "fetches €30,000"}}
      resale_bad: {label: resale price with a bad hull, value: 9000, unit: EUR, source: {kind: stated, quote: "if not, €9,000"}}
      fee: {label: inspection fee, value: 600, unit: EUR, source: {kind: stated, quote: first for €600}}
      p_flag_bad: {label: chance a bad hull is flagged, value: 0.85, unit: probability, source: {kind: stated, quote: flag 85% of bad hulls}}
      p_flag_sound: {label: chance a sound hull is flagged, value: 0.1, unit: probability, source: {kind: stated, quote: 10% of sound ones}}
    model:
      objectives: {name: profit, goal: maximise, unit: EUR}
      variables:
        plan: {kind: decision, options: [buy it, inspect first, walk away]}
        hull: {kind: chance, label: the hull, table: {sound: p_sound, bad: rest}}
        report:
          kind: chance
          label: the report
          states: [flagged, clear]
          only_if: plan == 'inspect first'
          table:
            - {when: hull == 'bad', chances: {flagged: p_flag_bad, clear: rest}}
            - {chances: {flagged: p_flag_sound, clear: rest}}
        next_step: {kind: decision, options: [buy it, walk away], sees: report, only_if: plan == 'inspect first'}
        inspection: {kind: utility, value: -fee if plan == 'inspect first' else 0}
        deal:
          kind: utility
          value:
            - {when: plan == 'walk away' or next_step == 'walk away', value: 0}
            - {when: hull == 'sound', value: resale_sound - price}
            - {value: resale_bad - price}
    questions: best
  unused:
    - {quote: 1998 sloop, reason: the boat's age}
