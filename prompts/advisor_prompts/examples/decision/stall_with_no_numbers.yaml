text: |
  Should I take a stall at the craft fair? There's a pitch fee, and I'd only sell anything if the weather holds.
outline: The shape is clear and no number is given, so each unknown is a missing input.
reply:
  kind: draft
  problem:
    title: A stall at the craft fair
    inputs:
      fee: {label: pitch fee, value: null, source: assumed}
      p_fine: {label: chance the weather holds, value: null, unit: probability, source: assumed}
      takings: {label: profit from sales in fine weather, value: null, source: assumed}
    model:
      objectives: {name: profit, goal: maximise}
      variables:
        stall: {kind: decision, options: [take the stall, stay home]}
        weather_holds: {kind: chance, table: {yes: p_fine, no: rest}}
        result: {kind: utility, value: takings * weather_holds - fee if stall == 'take the stall' else 0}
    questions: best
