text: |
  Our loaves sold per day follow 300 - 40 × price plus whatever the weather adds. Yesterday the price was $3 and we sold 205. How many would we have sold at $2.50?
outline: One equation with a background term, an observed case, and a counterfactual number.
reply:
  kind: draft
  problem:
    title: Loaves at a lower price
    inputs:
      base: {label: base sales, value: 300, source: {kind: stated, quote: follow 300}}
      slope: {label: loaves lost for each dollar, value: 40, source: {kind: stated, quote: 40 × price}}
      price_was: {label: price yesterday, value: 3, unit: USD, source: {kind: stated, quote: price was $3}}
      sold_was: {label: loaves sold yesterday, value: 205, source: {kind: stated, quote: we sold 205}}
      price_instead: {label: other price, value: 2.5, unit: USD, source: {kind: stated, quote: at $2.50}}
    model:
      variables:
        price: {kind: quantity, unit: USD}
        weather: {kind: quantity, label: what the weather adds, hidden: true}
        sold: {kind: quantity, label: loaves sold, value: base - slope * price + weather}
      assumptions:
        - {says: mechanisms, source: {kind: stated, quote: Our loaves sold per day follow}}
    questions: ["expected(sold[price=price_instead] | price=price_was, sold=sold_was)"]
