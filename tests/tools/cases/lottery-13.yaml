inputs: {cost: 14, price: 35, salvage: 2}
model:
  objectives: {name: profit, unit: USD}
  variables:
    order: {kind: decision, options: [100, 200, 300]}
    demand: {kind: chance, states: [100, 200, 300], table: {100: 20%, 200: 45%, 300: rest}}
    sold: {kind: quantity, value: "min(order, demand)"}
    takings: {kind: utility, value: price * sold + salvage * (order - sold) - cost * order}
