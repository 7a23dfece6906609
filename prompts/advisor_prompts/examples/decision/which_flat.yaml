text: |
  Two flats. The one by the canal is €1,350 a month and 15 minutes from work. The one in the suburbs is €980 and 50 minutes. Which is the better deal?
outline: Two things matter and no trade-off is stated, so each is an objective with no weight.
reply:
  kind: draft
  problem:
    title: Which flat
    inputs:
      canal_rent: {label: rent by the canal, value: 1350, unit: EUR, source: {kind: stated, quote: "€1,350 a month"}}
      canal_trip: {label: trip from the canal, value: 15, unit: minutes, source: {kind: stated, quote: 15 minutes}}
      suburb_rent: {label: rent in the suburbs, value: 980, unit: EUR, source: {kind: stated, quote: is €980}}
      suburb_trip: {label: trip from the suburbs, value: 50, unit: minutes, source: {kind: stated, quote: 50 minutes}}
    model:
      objectives:
        - {name: monthly rent, goal: minimise, unit: EUR}
        - {name: trip to work, goal: minimise, unit: minutes}
      variables:
        flat: {kind: decision, options: [the canal flat, the suburb flat]}
        rent: {kind: utility, objective: monthly rent, value: canal_rent if flat == 'the canal flat' else suburb_rent}
        trip: {kind: utility, objective: trip to work, value: canal_trip if flat == 'the canal flat' else suburb_trip}
    questions: best
  unused:
    - {quote: Two flats, reason: the count of the options}
