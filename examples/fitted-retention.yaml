# Who should get a discount? The file gives the choice, the payoffs and the arrows; the chances are learned from a table
# of synthetic counts.
format: 1
title: A discount to keep customers
data: fitted-retention.csv
inputs:
  worth: {value: 200, unit: USD, label: worth of a customer who stays}
  price: {value: 25, unit: USD, label: cost of the discount}
model:
  objectives: {name: profit, unit: USD}
  variables:
    usage: {kind: chance, states: [steady, falling]}
    offer: {kind: decision, options: [discount, nothing], sees: [usage]}
    stayed: {kind: chance, parents: [usage, offer]}
    margin: {kind: utility, value: worth * stayed - price * (offer == discount)}
questions:
  - best
  - value_of(usage)
