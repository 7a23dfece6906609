# After Peters, Janzing and Schölkopf, Elements of Causal Inference (2017).
format: 1
title: Eye treatment
inputs:
  p_treated: {value: 50%, label: chance of being treated}
  p_rare: {value: 1%, label: chance of the rare condition}
model:
  variables:
    treated: {kind: chance, table: {yes: p_treated, no: rest}}
    rare: {kind: chance, label: the rare condition, hidden: true, table: {yes: p_rare, no: rest}}
    blind: {kind: chance, holds_if: treated == rare}
questions:
  - P(blind[treated=no]=yes | treated=yes, blind=yes)
  - P(blind=yes | do(treated=yes))
