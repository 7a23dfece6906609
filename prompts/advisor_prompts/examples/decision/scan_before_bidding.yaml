text: |
  We could bid for a timber lot. Three lots in ten have rot, and we would lose $45k on one of those; on a healthy lot we make $25k. A drone scan costs $2,500. It spots rot 90% of the time and wrongly reports it on 20% of healthy lots. Is the scan worth buying?
outline: The worth of a test, compared with its price. The decision sees the result, and the price stays out of the payoffs.
reply:
  kind: draft
  problem:
    title: Scanning the timber lot
    inputs:
      p_rot: {label: chance of rot, value: 0.3, unit: probability, source: {kind: stated, quote: Three lots in ten}}
      loss: {label: loss on a rotten lot, value: 45000, unit: USD, source: {kind: stated, quote: lose $45k}}
      gain: {label: gain on a healthy lot, value: 25000, unit: USD, source: {kind: stated, quote: make $25k}}
      scan_price: {label: price of the scan, value: 2500, unit: USD, source: {kind: stated, quote: "costs $2,500"}}
      hit_rate: {label: chance the scan spots rot, value: 0.9, unit: probability, source: {kind: stated, quote: spots rot 90%}}
      false_alarm: {label: chance of a false report, value: 0.2, unit: probability, source: {kind: stated, quote: 20% of healthy lots}}
    model:
      objectives: {name: profit, goal: maximise, unit: USD}
      variables:
        lot: {kind: chance, label: the lot, table: {rotten: p_rot, healthy: rest}}
        scan:
          kind: chance
          label: the scan
          states: [bad, clean]
          table:
            - {when: lot == 'rotten', chances: {bad: hit_rate, clean: rest}}
            - {chances: {bad: false_alarm, clean: rest}}
        offer: {kind: decision, options: [bid, pass], sees: scan}
        result:
          kind: utility
          value:
            - {when: offer == 'pass', value: 0}
            - {value: -loss if lot == 'rotten' else gain}
    questions: ["value_of(scan) > scan_price"]
