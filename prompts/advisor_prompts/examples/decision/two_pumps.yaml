text: |
  The cellar floods in a storm if the power fails, or if both sump pumps jam. Each pump jams in 1 storm in 20, independently, and the power fails in 2% of storms. What is the chance of a flood in the next storm?
outline: Independent faults, and an event that is a logical function of them.
reply:
  kind: draft
  problem:
    title: Will the cellar flood?
    inputs:
      p_jam: {label: chance a pump jams, value: 0.05, unit: probability, source: {kind: stated, quote: 1 storm in 20}}
      p_power_cut: {label: chance the power fails, value: 0.02, unit: probability, source: {kind: stated, quote: fails in 2% of storms}}
    model:
      variables:
        first_pump_jams: {kind: chance, table: {yes: p_jam, no: rest}}
        second_pump_jams: {kind: chance, table: {yes: p_jam, no: rest}}
        power_cut: {kind: chance, table: {yes: p_power_cut, no: rest}}
        cellar:
          kind: chance
          label: the cellar
          states: [flooded, dry]
          table:
            - {when: power_cut or (first_pump_jams and second_pump_jams), chances: {flooded: 1}}
            - {chances: {dry: 1}}
    questions: ["P(cellar=flooded)"]
