# Model-written messages. Each has the answer's fields, with `value` as arithmetic. `asks` marks one that the reader
# may ask about; one with no fields must be asked about.
- text: "Here's my DAG: genes -> smoking, genes -> cancer, smoking -> cancer. What do I need to control for to get the effect of smoking on cancer?"
  adjust: [genes]
- text: "X → M → Y and X ↔ Y. Can the effect of X on Y be identified?"
  verdict: true
- text: |
    Graph:
    * season -> price
    * season -> demand
    * price -> demand
    * weather -> demand
    Which variables should I adjust for if I want the effect of price on demand?
  adjust: [season]
- text: "ability (latent) -> schooling, ability -> wages, schooling -> wages. Can I estimate the effect of schooling on wages?"
  verdict: false
- text: "If A -> C <- B, are A and B independent given C?"
  verdict: false
- text: |
    1. diet -> weight
    2. weight -> blood pressure
    3. diet -> blood pressure
    I'm interested in the total effect of diet on blood pressure. Should I control for weight?
  verdict: false
- text: "Motivation affects both tutoring and grades, and tutoring affects grades. Motivation isn't recorded. Is the effect of tutoring on grades identifiable?"
  verdict: false
- text: "Sales depend on advertising and the season. Advertising depends on the season. What should we adjust for when estimating the effect of advertising on sales?"
  adjust: [season]
- text: "The coupon was randomised. Income influences spending, and the coupon influences spending. Do I need to adjust for anything to estimate the effect of the coupon on spending?"
  asks: true
  adjust: []
- text: "Talent and looks both cause fame. Are talent and looks independent?"
  verdict: true
- text: "Heat drives ice cream sales and drownings. Do ice cream sales cause drownings?"
  verdict: false
- text: "z->x; x->y; u->x; u->y; u is unobserved. identify(x -> y)"
  verdict: false
- text: "Stress causes insomnia, insomnia causes fatigue and fatigue causes stress. What's the effect of insomnia on fatigue?"
- text: "Wealth affects diet and health. Diet affects health. Only people who survived to 70 were surveyed. What should I adjust for to get the effect of diet on health?"
- text: "Exercise improves sleep quality. Poor sleep causes headaches. Does exercise affect headaches?"
- text: "We think that seniority has a direct effect on salary and on remote work. Remote work has a direct effect on salary. There are no other confounders. How do we estimate the effect of remote work on salary?"
  verdict: true
- text: |
    dag {
    W -> T
    W -> O
    T -> O
    T -> S
    O -> S
    }
    Is it OK to adjust for W and S for the effect of T on O?
  verdict: false
- text: "My model is rain -> wet_grass <- sprinkler, cloudy -> rain, cloudy -> sprinkler. Is rain independent of sprinkler given cloudy?"
  verdict: true
- text: "Distance to college affects schooling. Schooling affects earnings. An unmeasured factor affects both schooling and earnings. Is there an instrument for the effect of schooling on earnings?"
  asks: true
  verdict: true
- text: "Age causes frailty and vaccination; frailty (unmeasured) causes death; vaccination affects death. What's the minimal adjustment set for the effect of vaccination on death?"
  adjust: [age]
- text: |
    | Severity | Treatment | Patients | Recovered |
    |---|---|---|---|
    | Mild | A | 100 | 90 |
    | Mild | B | 300 | 255 |
    | Severe | A | 300 | 180 |
    | Severe | B | 100 | 50 |
    Severity affects both treatment and recovery. Which treatment is better?
  choice: A
  value: (0.9 + 0.6) / 2
- text: |
    Conversions out of visitors:
    Device    Old page    New page
    Mobile    20/400      60/900
    Desktop   90/600      18/100
    Device influences which page people see and whether they convert. Which page is better?
  asks: true
  choice: New page
  value: 0.65 * 60 / 900 + 0.35 * 0.18
- text: |
    We ran a randomised experiment.
    Group,Churned,Did not churn
    Discount,30,170
    Control,50,150
    What is the effect of the discount on churn?
  value: 0.15 - 0.25
- text: "sex\tdrug\trecovered\tn\nmale\tyes\tyes\t18\nmale\tyes\tno\t12\nmale\tno\tyes\t7\nmale\tno\tno\t3\nfemale\tyes\tyes\t2\nfemale\tyes\tno\t8\nfemale\tno\tyes\t9\nfemale\tno\tno\t21\nsex -> drug, sex -> recovered, drug -> recovered\nWhat is the effect of drug on recovered?"
  value: (0.6 + 0.2) / 2 - (0.7 + 0.3) / 2
- text: |
    Deaths by hospital:
    | Hospital | Low risk | High risk |
    |---|---|---|
    | North | 6 of 600 | 57 of 1500 |
    | South | 8 of 600 | 8 of 200 |
    Risk affects the hospital and deaths. Which hospital is better?
  choice: North
  value: 1200 / 2900 * 0.01 + 1700 / 2900 * 57 / 1500
- text: |
    | Age | Vaccine | Infected | Not infected | Total |
    |---|---|---|---|---|
    | Under 50 | yes | 2 | 98 | 100 |
    | Under 50 | no | 24 | 376 | 400 |
    | 50+ | yes | 40 | 360 | 400 |
    | 50+ | no | 20 | 80 | 100 |
    Age is the only confounder. Does the vaccine reduce infection?
  verdict: true
  value: (0.02 + 0.1) / 2 - (0.06 + 0.2) / 2
- text: |
    | | Drug | Placebo |
    |---|---|---|
    | Improved | 60 | 45 |
    | Not improved | 40 | 55 |
    Patients were randomly assigned. Does the drug work?
  verdict: true
  value: 0.15
- text: |
    | Size | Method | Success |
    |---|---|---|
    | Small | Laser | 45/50 (90%) |
    | Small | Knife | 160/200 (80%) |
    | Large | Laser | 120/200 (60%) |
    | Large | Knife | 25/50 (50%) |
    Which method is better?
- text: |
    | Team | Tool | Tickets | Escalated |
    |---|---|---|---|
    | East | Bot | 100 | 20 |
    | East | Human | 50 | 5 |
    | West | Bot | 40 | 16 |
    | West | Human | 200 | 60 |
    Which is better?
- text: |
    | Arm | Passed | Failed | Total |
    |---|---|---|---|
    | Coaching | 70 | 30 | 100 |
    | No coaching | 55 | 45 | 110 |
    Coaching was randomised. What is the effect of coaching on passing?
- text: |
    Fertiliser was assigned at random. It affects height, and height affects flowering.
    | Fertiliser | Height | Plants | Flowered |
    |---|---|---|---|
    | yes | tall | 80 | 56 |
    | yes | short | 20 | 4 |
    | no | tall | 30 | 24 |
    | no | short | 70 | 21 |
    What is the effect of fertiliser on flowering?
  value: 0.6 - 0.45
- text: |
    Email | Sent | Clicked | Rate
    Short | 2,000 | 150 | 7.5%
    Long | 2,000 | 110 | 5.5%
    The email was randomised. Which email works best?
  choice: Short
  value: 0.075
- text: |
    Stage, Therapy, Survived, Died
    Early, Surgery, 90, 10
    Early, Radiation, 34, 6
    Late, Surgery, 20, 20
    Late, Radiation, 48, 72
    Stage determines therapy and survival. Nothing else affects both. What's the effect of surgery on mortality, surgery minus radiation?
  value: 140 / 300 * (0.1 - 0.15) + 160 / 300 * (0.5 - 0.6)
- text: |
    | Program | Enrolled | Graduated |
    |---|---|---|
    | Mentoring | 200 | 160 |
    | None | 300 | 210 |
    The keenest students signed up for mentoring. What is the effect of mentoring on graduation?
- text: |
    | | Smokers | Non-smokers |
    |---|---|---|
    | Cases | 80 | 20 |
    | Controls | 40 | 60 |
    What is the effect of smoking on cancer?
- text: |
    Relapses / patients
    | | Pill | Patch | Total |
    |---|---|---|---|
    | Light smoker | 10/100 | 45/300 | 55/400 |
    | Heavy smoker | 120/300 | 50/100 | 170/400 |
    The options are pill and patch. Smoking affects the treatment and relapse. Which is better?
  choice: Pill
  value: (0.1 + 0.4) / 2
- text: |
    Region; Ad; Outcome; Count
    North; Video; bought; 30
    North; Video; did not buy; 70
    North; Banner; bought; 50
    North; Banner; did not buy; 150
    South; Video; bought; 30
    South; Video; did not buy; 170
    South; Banner; bought; 10
    South; Banner; did not buy; 90
    Region affects the ad and the outcome. Is video better than banner?
  verdict: true
  value: 0.05
- text: |
    Cured, in a randomised trial:
    | Dose | Cured |
    |---|---|
    | Low | 12 out of 40 |
    | Medium | 22 out of 40 |
    | High | 19 out of 40 |
    Which dose is best?
  choice: Medium
  value: 0.55
- text: "Hi! Quick question. Neighbourhood causes school quality and test scores, school quality causes test scores. Is adjusting for neighbourhood enough to estimate the effect of school quality on test scores? Thanks"
  asks: true
  verdict: true
- text: "A causes B. B causes C. A doesn't affect C directly. Are A and C independent once we know B?"
  verdict: true
- text: We have no idea what drives it. a -> b. Is the effect of a on b identifiable?
- text: We have reason to suspect a lurking variable. a -> b. Is the effect of a on b identifiable?
- text: |-
    I tried the new method on the easy cases.
    | Method | Patients | Cured |
    | New | 50 | 45 |
    | Old | 50 | 30 |
    Which is better?
- text: |-
    Survivors:
    | Method | Patients | Cured |
    | New | 50 | 45 |
    | Old | 50 | 30 |
    Which is better?
- text: 'Remove this arrow: z -> y. z -> x, x -> y. What should I adjust for for the effect of x on y?'
- text: z -> x -> y, z -/-> y. What should I adjust for for the effect of x on y?
- text: z -> x -> y, no z -> y. What should I adjust for for the effect of x on y?
- text: |-
    z -> x, z -> y, x -> y
    Unobserved:
    - z
    Is the effect of x on y identifiable?
- text: 'z -> x, z -> y, x -> y. Confidential: z. Is the effect of x on y identifiable?'
- text: z -> x, z -> y, x -> y. We have x and y. Is the effect of x on y identifiable?
- text: z -> x, z -> y, x -> y. We measure x and y. Is the effect of x on y identifiable?
- text: z -> x, z -> y, x -> y. Only x is measured. Is the effect of x on y identifiable?
- text: Smoking causes cancer or cancer causes smoking. Is the effect of smoking on cancer identifiable?
- text: Stress rarely affects cancer. Stress affects smoking. Smoking affects cancer. What should I adjust for for the effect of smoking on cancer?
- text: Neither age nor sex affects smoking. Smoking affects cancer. What should I adjust for for the effect of smoking on cancer?
- text: Income affects diet. Parental income affects health. Diet affects health. What should I adjust for for the effect of diet on health?
- text: |-
    | Drug | Patients | Pain free |
    | yes | 50 | 40 |
    | no | 50 | 20 |
    The drug was randomised. Does the drug reduce pain?
- text: |-
    Not a randomised trial:
    | Drug | Patients | Cured |
    | yes | 50 | 40 |
    | no | 50 | 20 |
    What is the effect of the drug on cure?
- text: |-
    | Size | Method | Success |
    | Small | Open | 81/87 |
    | Small | Needle | 234/270 |
    | Large | Open | 192/263 |
    | Large | Needle | 55/80 |
    Size affects method and success. Which method is better for small?
- text: |-
    Failures / successes:
    | | Open | Needle |
    | Small | 6/81 | 36/234 |
    | Large | 71/192 | 25/55 |
    Size affects treatment and success. Which is better?
- text: |-
    | Plan | Success | Failure |
    | A | 100 | 20 |
    | B | 60 | 50 |
    Which should I choose?
- text: |-
    | Plan | Good | Bad |
    | A | 100 | 20 |
    | B | 60 | 50 |
    Which is best?
- text: |-
    | Arm | Patients | Cured | Cure rate |
    | Drug | 50 | 40 | 85% |
    | Placebo | 50 | 20 | 40% |
    This was a randomised trial. Which is better?
- text: age -> x, age -> y, x -> y. adjust(x -> w)
- text: Exercise reduces the effect of age on health. Is the effect of exercise on health identifiable?
- text: z -> x, z -> y, x -> y, z is unobserved. Is the effect of x on y identifiable?
  verdict: false
- text: unknown factor -> x, unknown factor -> y, x -> y. Is the effect of x on y identifiable?
  verdict: false
- text: |-
    | Drug | Patients | Not cured |
    | yes | 50 | 40 |
    | no | 50 | 20 |
    The drug was randomised. Which is better?
  choice: 'no'
  value: 20 / 50
- text: |-
    | Arm | Patients | Cured |
    | Drug | 50 | 40 (80%) |
    | Placebo | 50 | 20 (40%) |
    This was a randomised trial. What is the effect of placebo on cure?
  value: 0.4 - 0.8
- text: Age -> Statin use, Age -> Stroke, Statin use -> Stroke. adjust(Statin use -> Stroke, by=[Age])
  adjust:
  - age
- text: a -> x, a -> y, b -> x, b -> y, x -> y. Should I adjust for a when estimating the effect of x on y?
  verdict: true
  adjust:
  - a
  - b
