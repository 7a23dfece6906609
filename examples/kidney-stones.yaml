# Counts from Charig, Webb, Payne and Wickham (1986).
format: 1
title: Kidney stones
model:
  variables:
    size: {kind: chance, label: stone size, states: [small, large]}
    treatment: {kind: chance, states: [open surgery, needle]}
    success: {kind: chance}
  arrows: [size -> treatment -> success, size -> success]
  facts:
    count(size=small, treatment=open surgery, success=yes): 81
    count(size=small, treatment=open surgery): 87
    count(size=large, treatment=open surgery, success=yes): 192
    count(size=large, treatment=open surgery): 263
    count(size=small, treatment=needle, success=yes): 234
    count(size=small, treatment=needle): 270
    count(size=large, treatment=needle, success=yes): 55
    count(size=large, treatment=needle): 80
questions: [choose(treatment -> success)]
