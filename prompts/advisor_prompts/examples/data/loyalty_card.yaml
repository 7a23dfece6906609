table: |
  2,400 rows
  shopper_id: id, 2,400 distinct
  age: number, 61 distinct, about 18 to 80
  town: category, 3 distinct, levels Coast / Hills / Valley
  spend_last_year: number, 2,210 distinct, about 20 to 3,000
  has_card: binary, 2 distinct, levels no / yes
  visits: number, 40 distinct, about 0 to 45
  spend: number, 2,300 distinct, about 10 to 3,500
text: |
  We launched the loyalty card in January, and shoppers signed up if they wished. Last year's spend and their town were recorded before the launch. Does the card raise spend?
outline: Observed choice. Two columns are said to come first; the parts of age and visits are guesses.
reply:
  kind: draft
  problem:
    title: Does the loyalty card raise spend?
    model:
      arrows:
        - {says: "spend_last_year, town -> has_card, spend", source: {kind: stated, quote: Last year's spend and their town were recorded before the launch}}
        - {says: "age -> has_card, spend; has_card -> visits -> spend; has_card -> spend", source: assumed}
    questions: ["effect(has_card -> spend)", "effect(has_card -> spend) > 0"]
