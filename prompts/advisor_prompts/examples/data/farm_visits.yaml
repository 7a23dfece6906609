table: |
  3,000 rows
  farm: text, 3,000 distinct
  hectares: number, 800 distinct, about 2 to 900
  crop: category, 3 distinct, levels barley / oats / wheat
  visited: binary, 2 distinct, levels no / yes
  orders: number, 2,700 distinct, about 0 to 52,000
text: |
  Last season our reps visited farms picked at random. Size and crop were known beforehand. We can afford 250 visits this season. Which farms should get them, to lift orders most?
outline: A randomised treatment, and a list of whom to treat.
reply:
  kind: draft
  problem:
    title: Which farms to visit
    inputs:
      visits: {label: number of visits, value: 250, source: {kind: stated, quote: 250 visits}}
    model:
      arrows:
        - {says: "hectares, crop -> orders", source: {kind: stated, quote: Size and crop were known beforehand}}
        - {says: visited -> orders, source: assumed}
      assumptions:
        - {says: randomised(visited), source: {kind: stated, quote: our reps visited farms picked at random}}
    questions: ["target(visited -> orders, top=visits)"]
