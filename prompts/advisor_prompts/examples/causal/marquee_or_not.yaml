text: |
  Rain would cause us to lose the $4,000 of takings at the fete, and I put rain at 25%. A marquee is $700. Should we hire one?
outline: A choice between options, with the person's own chances and payoffs.
reply: {kind: redirect, topic: decision}
