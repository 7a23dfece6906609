text: |
  Next year's fuel bill for the ferry, in £ thousands:

  | Contract | Prices fall (35%) | Prices rise (65%) |
  |---|---|---|
  | Spot | 410 | 690 |
  | Fixed | 560 | 560 |

  Which should we sign, and how much would a perfect price forecast be worth?
outline: A table of costs by option and state, with a scale. The number asked for is the value of perfect information.
reply:
  kind: draft
  problem:
    title: The ferry's fuel contract
    inputs:
      p_fall: {label: chance prices fall, value: 0.35, unit: probability, source: {kind: stated, quote: Prices fall (35%)}}
      p_rise: {label: chance prices rise, value: 0.65, unit: probability, source: {kind: stated, quote: Prices rise (65%)}}
      spot_fall: {label: spot bill if prices fall, value: 410000, unit: GBP, source: {kind: stated, quote: "410", scale: in £ thousands, cell: {row: Spot, column: Prices fall (35%)}}}
      spot_rise: {label: spot bill if prices rise, value: 690000, unit: GBP, source: {kind: stated, quote: "690", scale: in £ thousands, cell: {row: Spot, column: Prices rise (65%)}}}
      fixed_fall: {label: fixed bill if prices fall, value: 560000, unit: GBP, source: {kind: stated, quote: "560", scale: in £ thousands, cell: {row: Fixed, column: Prices fall (35%)}}}
      fixed_rise: {label: fixed bill if prices rise, value: 560000, unit: GBP, source: {kind: stated, quote: "560", scale: in £ thousands, cell: {row: Fixed, column: Prices rise (65%)}}}
    model:
      objectives: {name: fuel bill, goal: minimise, unit: GBP}
      variables:
        contract: {kind: decision, options: [Spot, Fixed]}
        prices: {kind: chance, table: {fall: p_fall, rise: p_rise}}
        bill:
          kind: utility
          value:
            - {when: contract == 'Spot', value: spot_fall if prices == 'fall' else spot_rise}
            - {value: fixed_fall if prices == 'fall' else fixed_rise}
    questions: [value_of(prices), best]
