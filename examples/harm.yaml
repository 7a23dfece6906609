# After Richens, Beard and Thompson, Counterfactual Harm (2022).
format: 1
title: Two drugs with the same cure rate
inputs:
  p_hardy: {value: 50%, label: chance of recovering unaided}
  p_a: {value: 60%, label: chance that A cures}
  p_b: {value: 80%, label: chance that B cures}
  aversion: {value: 1, label: aversion to harm}
model:
  variables:
    drug: {kind: decision, options: [none, A, B]}
    hardy: {kind: chance, table: {yes: p_hardy, no: rest}}
    a_cures: {kind: chance, label: cured by A, table: {yes: p_a, no: rest}}
    b_cures: {kind: chance, label: cured by B, table: {yes: p_b, no: rest}}
    recovery: {kind: chance, holds_if: b_cures if drug == B else hardy or (drug == A and a_cures)}
questions:
  - choose(drug -> recovery, harm_aversion=aversion, default=none)
  - harm(drug=B vs none -> recovery)
