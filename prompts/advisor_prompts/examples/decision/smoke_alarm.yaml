text: |
  The smoke alarm in unit 14 has just gone off. It sounds in 97% of real fires, and stays quiet on 99.5% of nights with no fire. How likely is it that there's a fire?
outline: A hidden cause and one signal. The base rate is not given.
reply:
  kind: draft
  problem:
    title: Is there a fire?
    inputs:
      p_fire: {label: chance of a fire on any night, value: null, unit: probability, source: assumed}
      p_sounds_fire: {label: chance it sounds in a fire, value: 0.97, unit: probability, source: {kind: stated, quote: 97% of real fires}}
      p_quiet_no_fire: {label: chance it stays quiet with no fire, value: 0.995, unit: probability, source: {kind: stated, quote: quiet on 99.5% of nights}}
    model:
      variables:
        fire: {kind: chance, table: {yes: p_fire, no: rest}}
        alarm:
          kind: chance
          label: the alarm
          states: [sounding, quiet]
          table:
            - {when: fire == 'yes', chances: {sounding: p_sounds_fire, quiet: rest}}
            - {chances: {quiet: p_quiet_no_fire, sounding: rest}}
    questions: ["P(fire=yes | alarm=sounding)"]
  unused:
    - {quote: unit 14, reason: an address}
