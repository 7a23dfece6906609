text: |
  Among our couriers, 30% ride mainly at night. Of night riders, 12% of those with the new lights had a crash, and 20% of those without. By day it is 3% with and 4% without. What do the lights do to the crash rate?
outline: Rates by treatment and a third variable whose part is not stated, so its arrows are guesses.
reply:
  kind: draft
  problem:
    title: Lights and crashes
    inputs:
      p_night: {value: 0.3, unit: probability, source: {kind: stated, quote: 30% ride mainly at night}}
      p1: {value: 0.12, unit: probability, source: {kind: stated, quote: 12% of those with the new lights}}
      p2: {value: 0.2, unit: probability, source: {kind: stated, quote: 20% of those without}}
      p3: {value: 0.03, unit: probability, source: {kind: stated, quote: 3% with}}
      p4: {value: 0.04, unit: probability, source: {kind: stated, quote: 4% without}}
    model:
      variables:
        night: {kind: chance, label: night riding}
        lights: {kind: chance, label: new lights}
        crash: {kind: chance}
      arrows:
        - {says: "night -> lights, crash; lights -> crash", source: assumed}
      facts:
        P(night=yes): p_night
        P(crash=yes | night=yes, lights=yes): p1
        P(crash=yes | night=yes, lights=no): p2
        P(crash=yes | night=no, lights=yes): p3
        P(crash=yes | night=no, lights=no): p4
    questions: ["effect(lights -> crash)"]
