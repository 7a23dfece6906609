table: |
  960 rows
  depot: category, 40 distinct
  month: number, 24 distinct, about 1 to 24
  new_rota: binary, 2 distinct, levels 0 / 1
  late_deliveries: number, 70 distinct, about 0 to 90
text: |
  The depots switched to the new rota in different months, and some never did. What has it done to late deliveries?
outline: Units followed over time, with the cause switched on at different times.
reply:
  kind: draft
  problem:
    title: The new rota
    questions: ["effect(new_rota -> late_deliveries, unit=depot, time=month)"]
