text: |
  We can print 500 or 800 match programmes at $1.10 each, and sell them for $4. Leftovers are pulped. Demand will be somewhere from 350 to 900, most likely 600. How many should we print?
outline: Options that carry numbers, an uncertain input given as a range, and a payoff formula.
reply:
  kind: draft
  problem:
    title: How many programmes to print
    inputs:
      short_run: {label: size of the short run, value: 500, unit: programmes, source: {kind: stated, quote: print 500}}
      long_run: {label: size of the long run, value: 800, unit: programmes, source: {kind: stated, quote: 800 match programmes}}
      unit_cost: {label: cost of printing one, value: 1.1, unit: USD, source: {kind: stated, quote: $1.10 each}}
      price: {label: selling price, value: 4, unit: USD, source: {kind: stated, quote: sell them for $4}}
      demand: {label: demand, value: {low: 350, likely: 600, high: 900}, unit: programmes, source: {kind: stated, quote: "from 350 to 900, most likely 600"}}
    model:
      objectives: {name: profit, goal: maximise, unit: USD}
      variables:
        run: {kind: decision, label: print run, options: [{name: "500", value: short_run}, {name: "800", value: long_run}]}
        takings: {kind: utility, value: "price * min(run, demand) - unit_cost * run"}
    questions: best
