# Counts from the trial of Sommer and others, as Balke and Pearl (1997) give them.
format: 1
title: Vitamin A, when not everybody complies
model:
  arrows: [assigned -> treated -> survived, treated <-> survived]
  assumptions: randomised(assigned)
  facts:
    count(assigned=no, treated=no, survived=no): 74
    count(assigned=no, treated=no, survived=yes): 11514
    count(assigned=no, treated=yes): 0
    count(assigned=yes, treated=no, survived=no): 34
    count(assigned=yes, treated=no, survived=yes): 2385
    count(assigned=yes, treated=yes, survived=no): 12
    count(assigned=yes, treated=yes, survived=yes): 9663
questions: [effect(treated -> survived)]
