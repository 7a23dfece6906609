# Model-written messages. Each has the answer's fields, with `value` as arithmetic. `asks` marks one that the reader
# may ask about; one with no fields must be asked about. `before` is a line put in front of the text.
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

# Ordinary framing, and the common ways to state a link.
- text: I manage a call centre. Tenure influences whether an agent gets coaching and also influences satisfaction. Coaching affects satisfaction. What should we control for to estimate the effect of coaching on satisfaction?
  adjust: [tenure]
- text: Rainfall affects both irrigation and harvest. Altitude affects both of those too. Irrigation boosts harvest. All of these are recorded, and there are no other links. Is the effect of irrigation on harvest identifiable, and what is the minimal adjustment set?
  verdict: true
  adjust: [altitude, rainfall]
- text: Ambition, which we can't measure, drives both mentoring and promotion. Mentoring affects promotion only through visibility. Everything else is observed. Can we identify the effect of mentoring on promotion from our data?
  verdict: true
- text: Ambition, which we can't measure, drives both mentoring and promotion. Mentoring affects promotion both directly and by raising visibility. Can we identify the effect of mentoring on promotion?
  verdict: false
- text: Grit (unmeasured) affects training and pay. Training affects skill and nothing else. Skill affects pay. Is the effect of training on pay identifiable?
  verdict: true
- text: Age makes vaccination more likely, and so does asthma. Age and asthma both affect admission. Vaccination lowers admission. Which variables must we adjust for to get the effect of vaccination on admission?
  adjust: [age, asthma]
- text: We randomised a welcome email. The email affects whether users log in, and logging in affects renewal. I'm after the total effect of the email on renewal. Is it correct to control for logging in?
  verdict: false
- text: |-
    I'm planning an analysis of our loyalty scheme. Here is the full diagram:
    wealth -> card
    wealth -> spend
    card -> visits -> spend
    card -> spend
    Everything except wealth is measured. Our goal is to estimate the effect of card on spend. Is it identifiable?
  verdict: false
- text: Dust affects the wear of the belt and also affects oiling. Wear affects downtime. Oiling affects heat, which in turn affects downtime. Everything except dust is logged. What is the smallest set of variables that we need to adjust for to get the effect of oiling on downtime?
  adjust: [wear of the belt]
- text: Income affects diet and blood pressure. Diet affects weight, which affects blood pressure. A colleague suggests adjusting for weight. Should we adjust for it, if we want the effect of diet on blood pressure?
  verdict: false
- text: Size affects audits and fines, and audits affect fines. Would adjusting for size give an unbiased estimate of the effect of audits on fines?
  verdict: true
- text: Uptake depends on distance and on frailty. Recovery depends on uptake and frailty, but not on distance. Our registry records distance, uptake and recovery. Frailty is not recorded. Can the effect of uptake on recovery be identified?
  verdict: false
- text: |-
    Repair records from our depot, pasted from the spreadsheet:
    | Fault | Glue | Repairs | Successful |
    |---|---|---|---|
    | Light | Epoxy | 50 | 45 |
    | Light | Resin | 150 | 120 |
    | Deep | Epoxy | 150 | 90 |
    | Deep | Resin | 50 | 25 |
    The fault is graded before the treatment. Which glue is better, and what would the success rate be if all 400 repairs had used it?
  choice: Epoxy
  value: 0.75
- text: |-
    We compared two tutors at our school.
    | Level | Tutor | Pupils | Passed |
    |---|---|---|---|
    | Weak | Ann | 150 | 90 |
    | Weak | Bob | 50 | 25 |
    | Strong | Ann | 50 | 45 |
    | Strong | Bob | 150 | 120 |
    Level influences which tutor a pupil gets and also whether they pass, and it is the only confounder. What would the pass rate be if every pupil had Bob?
  value: 0.65
- text: |-
    Randomised trial of a cream, all patients followed up.
    | Arm | Rash | Patients | Cured |
    |---|---|---|---|
    | Cream | yes | 40 | 20 |
    | Cream | no | 60 | 50 |
    | Placebo | yes | 10 | 2 |
    | Placebo | no | 90 | 48 |
    The cream makes a rash more likely. What is the cream's effect on the cure rate (cream minus placebo)?
  value: 0.2
- text: |-
    | Load | Route | Parcels | Late |
    |---|---|---|---|
    | Light | Road | 300 | 30 |
    | Light | Rail | 100 | 5 |
    | Heavy | Road | 100 | 40 |
    | Heavy | Rail | 300 | 90 |
    Dispatchers tend to use rail for heavy loads. That is the only thing affecting both the route and whether a parcel is late. Which route gives the lower late rate?
  choice: Rail
  value: 0.175

# Each of these must be asked about. A further cause, in passing:
- text: &stones |-
    | Size | Method | Patients | Cured |
    | Small | Open | 87 | 81 |
    | Small | Needle | 270 | 234 |
    | Large | Open | 263 | 192 |
    | Large | Needle | 80 | 55 |
    Size affects both the method and cure. Which method is better?
  choice: Open
- {before: We tried the needle in winter., text: *stones}
- {before: We tested open on athletes., text: *stones}
- {before: We compared young needle patients with open patients., text: *stones}
- {before: Surgeons pick the method by size and experience., text: *stones}
- {before: Surgeons prefer open for patients likely to be cured., text: *stones}
- {before: Size and the surgeon affect the method., text: *stones}
- {before: Frailty plays a part., text: *stones}
- {before: The clinics serve different towns., text: *stones}
- {before: Test results from labs guide the choice., text: *stones}
- {before: I am worried about frailty., text: *stones}
- {before: A reviewer insists that we adjust for frailty., text: *stones}
- {before: Frailty is scored before the operation., text: *stones}
- {before: All we care about is cost., text: *stones}
# A selection:
- {before: "Records of patients who came back:", text: *stones}
- {before: "Data from discharged patients:", text: *stones}
- {before: "Audit of our successes and a few failures:", text: *stones}
- {before: We reviewed the complaints., text: *stones}
- {before: "Results for survey respondents:", text: *stones}
- {before: We looked at readmissions., text: *stones}
# Timing or chance that the arrows go against:
- {before: Size is measured after the operation., text: *stones}
- {before: Randomised trial of aspirin., text: *stones}
- {before: Patients were randomly assigned to open or needle., text: *stones}
# Harmless:
- {before: "Audit of kidney operations at our hospital:", text: *stones, choice: Open}
- {before: Hi all. I'm a urologist. Here are the results from last year., text: *stones, choice: Open}
- text: |-
    Randomised trial of a brace.
    | Arm | Brace worn | Patients | Healed |
    | Offered | yes | 60 | 50 |
    | Offered | no | 40 | 10 |
    | Control | yes | 10 | 8 |
    | Control | no | 90 | 40 |
    What is the effect of brace worn on healing?
- text: |-
    | Size | Method | Patients | Cured |
    | Small | Open | 87 | 81 |
    | Small | Needle | 270 | 234 |
    | Large | Open | 263 | 192 |
    | Large | Needle | 80 | 55 |
    Size is recorded before the cure. Which method is better?
# Arrows that are denied, hedged, or between things that only sound alike:
- text: &arrows z -> x, z -> y, x -> y. Is the effect of x on y identifiable?
  verdict: true
- {before: We have records for x and y., text: *arrows}
- {before: Our survey records x and y., text: *arrows}
- {before: "Our old, wrong diagram:", text: *arrows}
- {before: "Part of the diagram:", text: *arrows}
- {before: I am studying the role of luck in both., text: *arrows}
- {before: We are working without z., text: *arrows}
- {before: We are working with a proxy of z., text: *arrows}
- text: Age affects whether a parent smokes. Smoking affects asthma. Age affects asthma. What should I adjust for to get the effect of smoking on asthma?
- text: Age affects whether the email is opened. The email affects sales. Age affects sales. What should I adjust for to get the effect of the email on sales?
- text: Age affects uptake and admission. Vaccination affects admission. What should I adjust for to get the effect of vaccination on admission?
- text: Age hardly makes exercise more likely. Age and exercise affect health. What should I adjust for to get the effect of exercise on health?
- text: Age does not affect exercise, and so does sex. Exercise affects health. What should I adjust for to get the effect of exercise on health?
- text: Age affects exercise and test results at discharge. Exercise affects health. What should I adjust for to get the effect of exercise on health?
- text: Age affects exercise and health. Exercise affects health. Can the effect of exercise on health be identified from survivors data?
- text: Age affects exercise and health. Exercise affects health. Is the effect of parental exercise on health identifiable?
- text: Age affects exercise. It affects health. What should I adjust for to get the effect of exercise on health?
- text: Age affects whether people exercise only if they are ill. Exercise affects health. What should I adjust for to get the effect of exercise on health?
- text: Age affects whether people exercise in winter and health. Exercise affects health. Wealth might be behind both. What should I adjust for to get the effect of exercise on health?
- {before: I am blind to z., text: *arrows}
- {before: Our survey covers y., text: *arrows}
- {before: "x and y are measured, the rest not measured.", text: *arrows}
- {before: Everything is measured except z., text: *arrows, verdict: false}
- {before: "Causal graph (complete):", text: *arrows, verdict: true}
- text: Age affects whether people stop smoking. Age affects cancer. Smoking affects cancer. What should I adjust for to get the effect of smoking on cancer?
# Questions about one group, or about what was seen, are not questions about everyone:
- {before: "What would the cure rate be if all men got open?", text: *stones}
- {before: "What is the cure rate with open?", text: *stones}
- {before: We reviewed 900 operations., text: *stones}
- {before: "Overall needle looks better, but open wins in both groups.", text: *stones, choice: Open}
- {before: "Overall needle looks better, but open wins in frail groups.", text: *stones}
- {before: Doctors chose the method based on frailty., text: *stones}
