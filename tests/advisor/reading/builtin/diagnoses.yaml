# Model-written problems. `bayes(prior, a, b)` is the chance of the cause after evidence that has chance a with it, b without.
- text: "One percent of women have breast cancer. If a woman has cancer, the mammogram is positive with probability 0.8. If she does not have cancer, it is positive with probability 0.096. A woman has a positive mammogram. What is the probability that she has cancer?"
  value: bayes(0.01, 0.8, 0.096)
- text: "The prevalence of a disease is 0.5%. A test has a false positive rate of 3% and a false negative rate of 2%. What is the probability that a person who tests positive has the disease?"
  value: bayes(0.005, 0.98, 0.03)
- text: "A test correctly identifies 95% of people with diabetes and correctly identifies 90% of people without diabetes. In the population, 8% have diabetes. Given a positive result, what is the chance that the person is diabetic?"
  value: bayes(0.08, 0.95, 0.1)
- text: "A spam filter flags 98% of spam and 3% of legitimate emails. 30% of all emails are spam. An email is flagged. What is the probability that it is spam?"
  value: bayes(0.3, 0.98, 0.03)
- text: "The chance of a burglary on any night is 0.1%. The alarm goes off 95% of the time when there is a burglary and 1% of the time when there is not. The alarm went off. What is the probability of a burglary?"
  value: bayes(0.001, 0.95, 0.01)
- text: "In a factory, 4% of bolts are defective. An inspection catches 90% of defective bolts but also rejects 5% of good bolts. A bolt passes the inspection. What is the probability that it is defective?"
  value: bayes(0.04, 0.1, 0.95)
- text: "A drug test is 97% sensitive and 95% specific. Suppose 5% of employees use the drug. If an employee tests positive, what is the probability that they use the drug?"
  value: bayes(0.05, 0.97, 0.05)
- text: "Prevalence is 15%, sensitivity is 85% and specificity is 92%. The test is negative. What is the probability that the patient does not have the disease?"
  value: 1 - bayes(0.15, 0.15, 0.92)
- text: "A screening test has sensitivity 0.9 and specificity 0.8. The prevalence is 0.1. Calculate the negative predictive value."
  value: 1 - bayes(0.1, 0.1, 0.8)
- text: "2% of athletes dope. A test has 95% sensitivity and 98% specificity. An athlete tests positive twice. The results are independent given the athlete's status. What is the probability that the athlete dopes?"
  value: bayes(0.02, 0.95 * 0.95, 0.02 * 0.02)
- text: "The pre-test probability of embolism is 20%. A blood test with sensitivity 95% and specificity 50% is positive. A scan with sensitivity 85% and specificity 96% is negative. The tests are conditionally independent. What is the probability of embolism?"
  value: bayes(0.2, 0.95 * 0.15, 0.5 * 0.96)
- text: "Machine A makes 60% of the parts and machine B makes 40%. 2% of the parts from machine A are defective, and 5% of those from machine B are defective. A part is found to be defective. What is the probability that it came from machine B?"
  value: bayes(0.4, 0.05, 0.02)
- text: "Factories X, Y and Z produce 50%, 30% and 20% of a firm's bulbs. Their defect rates are 1%, 2% and 6% respectively. A bulb is defective. Which factory most likely made it?"
  choice: Z
  value: 0.2 * 0.06 / (0.5 * 0.01 + 0.3 * 0.02 + 0.2 * 0.06)
- text: "Acme supplies 70% of our valves, and 3% of them leak. Borg supplies 30%, and 8% of them leak. A valve leaks. What is the chance that it came from Acme?"
  value: bayes(0.7, 0.03, 0.08)
- text: "Lee takes the bus 60% of the time and cycles 40% of the time. He is late 20% of the time when he takes the bus and 5% of the time when he cycles. Today he is late. What is the probability that he took the bus?"
  value: bayes(0.6, 0.2, 0.05)
- text: "It rains on 20% of days. When it rains, the barometer drops 90% of the time. When it does not rain, the barometer drops 25% of the time. The barometer drops. What is the probability of rain?"
  value: bayes(0.2, 0.9, 0.25)
- text: "P(D) = 0.02, P(positive | D) = 0.9 and P(positive | not D) = 0.05. Find P(D | positive)."
  value: bayes(0.02, 0.9, 0.05)
- text: "About 1 in 500 people carry a virus. The test detects the virus in 99% of carriers and gives a false positive in 2% of non-carriers. You test positive. How likely is it that you carry the virus?"
  value: bayes(1 / 500, 0.99, 0.02)
- text: "Among people with the infection, 92% test positive. Among people without it, 96% test negative. The infection affects 3% of the population. What is the probability that someone who tests positive is infected?"
  value: bayes(0.03, 0.92, 0.04)
- text: "A polygraph indicates a lie for 88% of liars and for 14% of truthful people. 10% of applicants are lying. The polygraph indicates a lie. What is the probability that the applicant is lying?"
  value: bayes(0.1, 0.88, 0.14)
- text: "A bank knows that 0.2% of transactions are fraudulent. Its system raises an alert on 96% of fraudulent transactions and on 1.5% of legitimate ones. What is the probability that a flagged transaction is fraudulent?"
  value: bayes(0.002, 0.96, 0.015)
- text: "A disease has a prevalence of 1%. The test has a sensitivity of 90% and a specificity of 95%. What is the probability that a positive result is a false positive?"
  value: 1 - bayes(0.01, 0.9, 0.05)
- text: "A disease has a prevalence of 6%. The test has a sensitivity of 90% and a specificity of 95%. What is the probability that a random person tests positive?"
  value: 0.06 * 0.9 + 0.94 * 0.05
- text: "Geologists estimate a 25% chance that a site has oil. A seismic survey is positive with probability 0.8 if there is oil and with probability 0.3 if there is no oil. The survey is negative. What is the probability that the site has oil?"
  value: bayes(0.25, 0.2, 0.7)
- text: "In a city, 15% of taxis are blue and 85% are green. A witness says the taxi was blue. The witness identifies either colour correctly 80% of the time. What is the probability that the taxi was blue?"
  value: bayes(0.15, 0.8, 0.2)
- text: "The probability that a patient has glaucoma is 0.04. The probability of a positive test given glaucoma is 0.85, and the probability of a positive test given no glaucoma is 0.1. Find the probability of glaucoma given a positive test."
  value: bayes(0.04, 0.85, 0.1)
- text: "A smoke detector has a hit rate of 99% and a false alarm rate of 2%. The base rate of fire is 1 in 1,000. The detector sounds. What is the probability that there is a fire?"
  value: bayes(0.001, 0.99, 0.02)
- text: "Ten percent of borrowers default. Of those who default, 70% had a low credit score; of those who do not, 20% had a low credit score. A borrower has a low credit score. What is the probability that she will default?"
  value: bayes(0.1, 0.7, 0.2)
- text: "The pre-test probability of fracture is 25%. The X-ray is positive, with a likelihood ratio of 6. What is the post-test probability?"
  value: bayes(0.25, 6, 1)
- text: "A test for a condition that affects 1 in 200 adults misses 5% of cases and wrongly flags 4% of healthy adults. Sam's test is positive. What is the probability that Sam has the condition?"
  value: bayes(1 / 200, 0.95, 0.04)
- text: |
    | Supplier | Share of parts | Defect rate |
    |---|---|---|
    | Alpha | 45% | 2% |
    | Bravo | 35% | 3% |
    | Delta | 20% | 5% |

    A randomly chosen part is not defective. What is the probability that it came from Alpha?
  value: 0.45 * 0.98 / (0.45 * 0.98 + 0.35 * 0.97 + 0.2 * 0.95)
- text: |
    | | Disease | No disease | Total |
    |---|---|---|---|
    | Test positive | 90 | 45 | 135 |
    | Test negative | 10 | 855 | 865 |
    | Total | 100 | 900 | 1,000 |

    What is the probability of disease given a negative test?
  value: 10 / 865
- text: |
    | Status | P(positive) | P(negative) |
    |---|---|---|
    | Infected | 0.94 | 0.06 |
    | Not infected | 0.08 | 0.92 |

    The prevalence is 5%. A patient tests positive. What is the probability that the patient is infected?
  value: bayes(0.05, 0.94, 0.08)
- text: |
    Base rate: 2%
    True positive rate: 90%
    False positive rate: 7%
    The sensor triggered. What is the probability of a real leak?
  value: bayes(0.02, 0.9, 0.07)
- text: |
    | Test | Sensitivity | Specificity | Result |
    |---|---|---|---|
    | Swab | 70% | 98% | negative |
    | Culture | 95% | 90% | positive |

    The prior probability of infection is 10%, and the tests are independent given infection. What is the probability of infection?
  value: bayes(0.1, 0.3 * 0.95, 0.98 * 0.1)
- text: |
    | Cause | Prior | P(overheating) | P(noise) |
    |---|---|---|---|
    | Fan | 0.5 | 0.8 | 0.6 |
    | Pump | 0.3 | 0.7 | 0.2 |
    | Sensor | 0.2 | 0.1 | 0.05 |

    The engine is overheating but there is no noise. The symptoms are independent given the cause. Which cause is most probable?
  choice: Pump
  value: 0.3 * 0.7 * 0.8 / (0.5 * 0.8 * 0.4 + 0.3 * 0.7 * 0.8 + 0.2 * 0.1 * 0.95)
- text: "At a border crossing, 1 in 200 lorries carries contraband. A sniffer dog alerts to 92% of lorries carrying contraband and to 3% of lorries that are clean. The dog alerts to a lorry. What is the probability that it is carrying contraband?"
  value: bayes(1 / 200, 0.92, 0.03)
- text: "A home pregnancy test gives a positive result for 97% of pregnant users and a negative result for 99% of those who are not pregnant. Before testing, Ana puts her chance of being pregnant at 20%. The test is positive. What is the probability that she is pregnant?"
  value: bayes(0.2, 0.97, 0.01)
- text: "Three percent of circuit boards have a soldering fault. An optical inspector flags a faulty board with probability 0.95 and a good board with probability 0.08. Find the probability that a flagged board is faulty."
  value: bayes(0.03, 0.95, 0.08)
- text: "In a certain region, the prevalence of tuberculosis is 4 per 1,000. A skin test has a sensitivity of 80% and a false-positive rate of 6%. A resident receives a positive result. Determine the probability that the resident has tuberculosis."
  value: bayes(0.004, 0.8, 0.06)
- text: "Of the wells in a district, 12% are contaminated. A field kit turns blue for 85% of contaminated wells and for 10% of clean wells. The kit turns blue at one well. How likely is it that the well is contaminated?"
  value: bayes(0.12, 0.85, 0.1)
- text: "A teacher knows that 70% of students do the homework. A student who does the homework passes with probability 0.9, while a student who does not passes with probability 0.4. A student passes. What is the probability that she did the homework?"
  value: bayes(0.7, 0.9, 0.4)
- text: "An intrusion detector raises an alarm during 99% of attacks. It also raises an alarm during 2% of normal sessions. Attacks make up 0.5% of sessions. Given an alarm, what is the probability of an attack?"
  value: bayes(0.005, 0.99, 0.02)
- text: "A biopsy is 90% sensitive and 98% specific for a cancer found in 7% of referred patients. One patient's biopsy comes back negative. What is the probability that the patient is cancer-free?"
  value: 1 - bayes(0.07, 0.1, 0.98)
- text: "A plant runs three shifts. The day shift produces 50% of output with a 1% defect rate, the evening shift produces 30% with a 2% defect rate, and the night shift produces 20% with a 5% defect rate. A defective unit is found. What is the probability that it was made on the night shift?"
  value: 0.2 * 0.05 / (0.5 * 0.01 + 0.3 * 0.02 + 0.2 * 0.05)
- text: "A recession occurs in 15% of years. The yield curve inverts beforehand in 80% of recession years and in 10% of other years. The yield curve has inverted. What is the probability of a recession?"
  value: bayes(0.15, 0.8, 0.1)
- text: "A lie detector gives a positive reading 85% of the time when a person is lying and 12% of the time when a person is telling the truth. One suspect in ten lies. If the reading is positive, what is the chance that the suspect is lying?"
  value: bayes(0.1, 0.85, 0.12)
- text: "A rare allergy affects 0.3% of children. A patch test correctly detects it in 94% of children who have it, but it wrongly indicates the allergy in 5% of children who do not. A child tests positive. Calculate the probability that the child actually has the allergy."
  value: bayes(0.003, 0.94, 0.05)
- text: "A mechanic believes there is a 40% chance that the alternator is faulty. A voltage check fails 90% of the time if the alternator is faulty and 15% of the time if it is fine. The check fails. What is the updated probability that the alternator is faulty?"
  value: bayes(0.4, 0.9, 0.15)
- text: "A classifier labels 95% of fake reviews as fake and 90% of genuine reviews as genuine. Twenty percent of reviews are fake. A review is labelled as genuine. What is the probability that it is fake?"
  value: bayes(0.2, 0.05, 0.9)
- text: |
    | Measure | Value |
    |---|---|
    | Prevalence | 3% |
    | Sensitivity | 88% |
    | Specificity | 94% |

    What is the probability that a patient with a positive result has the disease?
  value: bayes(0.03, 0.88, 0.06)
- text: |
    | Courier | Fraction of parcels | Probability of arriving late |
    |---|---|---|
    | Swift | 0.5 | 0.04 |
    | Arrow | 0.3 | 0.10 |
    | Comet | 0.2 | 0.12 |

    A parcel arrives late. Which courier is most likely to have carried it?
  choice: Arrow
  value: 0.03 / (0.02 + 0.03 + 0.024)
- text: |
    Where our sign-ups come from, and how often they cancel:
    - Search: 55% of sign-ups, 10% cancel
    - Social: 30% of sign-ups, 25% cancel
    - Referral: 15% of sign-ups, 5% cancel

    A customer has cancelled. What is the probability that they came from Social?
  value: 0.075 / (0.055 + 0.075 + 0.0075)
- text: |
    | | Flagged | Not flagged |
    |---|---|---|
    | Fraud | 45 | 5 |
    | Legitimate | 190 | 9,760 |

    What is the probability that a flagged payment is fraud?
  value: 45 / 235
- text: |
    - 8% of eggs are cracked
    - The scanner rejects 96% of cracked eggs
    - The scanner rejects 2% of intact eggs

    An egg was accepted. What is the probability that it is cracked?
  value: bayes(0.08, 0.04, 0.98)
- text: "A dermatologist sees a mole. In her clinic, 4% of such moles are melanoma. Dermoscopy is positive for 90% of melanomas and 12% of benign moles. This mole is positive on dermoscopy. What is the probability that it is a melanoma?"
  value: "bayes(0.04, 0.9, 0.12)"
- text: "A virus is carried by 0.8% of blood donors. The screening assay has a 99% detection rate and a 1.5% false-alarm rate. If a donor's sample is positive, how probable is it that the donor carries the virus?"
  value: "bayes(0.008, 0.99, 0.015)"
- text: "A quality check passes 97% of good widgets and fails 90% of bad widgets. Overall, 6% of widgets are bad. A widget has failed the check. What is the probability that it is bad?"
  value: "bayes(0.06, 0.9, 0.03)"
- text: "A radar detects an aircraft with probability 0.99 when one is present, and gives a false alarm with probability 0.1 when none is present. An aircraft is present with probability 0.05. What is the probability that an aircraft is present, given that the radar registers a detection?"
  value: "bayes(0.05, 0.99, 0.1)"
- text: "At a university, 60% of students are undergraduates and 40% are postgraduates. 15% of undergraduates and 45% of postgraduates own a car. A student owns a car. What is the probability that the student is a postgraduate?"
  value: "bayes(0.4, 0.45, 0.15)"
- text: "The prevalence of anaemia among pregnant women at a clinic is 18%. A finger-prick test has sensitivity 87% and specificity 93%. What is the probability that a woman with a negative result is nevertheless anaemic?"
  value: "bayes(0.18, 0.13, 0.93)"
- text: "An audit algorithm flags 80% of fraudulent tax returns and 5% of honest ones. If 2% of returns are fraudulent, what fraction of flagged returns are actually fraudulent?"
  value: "bayes(0.02, 0.8, 0.05)"
- text: "A company buys chips from two vendors. Vendor One provides 75% of the chips, of which 2% are faulty. Vendor Two provides the remaining 25%, of which 6% are faulty. A chip is found to be faulty. What is the probability that it came from Vendor Two?"
  value: "0.5"
- text: "A genetic condition occurs in 1 in 5,000 births. A screening test has a sensitivity of 99% and a specificity of 99.5%. A newborn screens positive. Find the probability that the newborn has the condition."
  value: "bayes(1 / 5000, 0.99, 0.005)"
- text: "| Region | Share of customers | Churn rate |\n|---|---|---|\n| East | 20% | 12% |\n| West | 50% | 4% |\n| North | 30% | 7% |\n\nA customer has just churned. Which region is the customer most likely from, and with what probability?"
  choice: East
  value: "0.024 / 0.065"
- text: "| | Condition present | Condition absent |\n|---|---|---|\n| Test positive | 0.92 | 0.07 |\n| Test negative | 0.08 | 0.93 |\n\nThe condition affects 3% of patients. A patient tests positive. What is the probability that the condition is present?"
  value: "bayes(0.03, 0.92, 0.07)"
- text: "Facts about the alarm:\n- P(break-in) = 0.002\n- P(alarm | break-in) = 0.94\n- P(alarm | no break-in) = 0.01\n\nThe alarm is ringing. What is the probability of a break-in?"
  value: "bayes(0.002, 0.94, 0.01)"
- text: "A plagiarism checker flags 90% of copied essays and 4% of original essays. Five percent of submitted essays are copied. An essay is flagged. What is the probability that it was copied?"
  value: "bayes(0.05, 0.9, 0.04)"
- text: "The probability that a randomly selected weld is flawed is 0.02. An X-ray reveals a flaw with probability 0.95 when one exists and indicates a flaw with probability 0.03 when none exists. The X-ray indicates a flaw. What is the probability that the weld is flawed?"
  value: "bayes(0.02, 0.95, 0.03)"
- text: "A rapid test for malaria has a sensitivity of 92% and a specificity of 97%. In a village where 25% of febrile children have malaria, a febrile child tests negative. What is the probability that the child has malaria?"
  value: "bayes(0.25, 0.08, 0.97)"
- text: "In a population, 10% of people smoke. 30% of smokers and 5% of non-smokers have a chronic cough. A person has a chronic cough. What is the probability that the person smokes?"
  value: "bayes(0.1, 0.3, 0.05)"
- text: "A disease occurs in 1% of cattle. A test returns a positive result for 98% of diseased animals. For healthy animals, it returns a positive result 3% of the time. A cow tests positive. Compute the posterior probability that it is diseased."
  value: "bayes(0.01, 0.98, 0.03)"
- text: "Box 1 is chosen with probability 0.3 and Box 2 with probability 0.7. Box 1 yields a red ball with probability 0.8, and Box 2 yields a red ball with probability 0.25. A red ball is drawn. What is the probability that Box 1 was chosen?"
  value: "bayes(0.3, 0.8, 0.25)"
- text: "A credit model rejects 75% of applicants who would default and 10% of applicants who would repay. 8% of applicants would default. An applicant is rejected. What is the probability that this applicant would default?"
  value: "bayes(0.08, 0.75, 0.1)"
- text: "A doctor puts the prior probability of pneumonia at 0.2. A chest X-ray has a true positive rate of 0.85 and a true negative rate of 0.9. The X-ray is positive. What is the posterior probability of pneumonia?"
  value: "bayes(0.2, 0.85, 0.1)"
- text: "Two percent of passengers carry metal. The gate beeps for 99% of passengers carrying metal and for 6% of the rest. The gate has just beeped. What's the probability that the passenger is carrying metal?"
  value: "bayes(0.02, 0.99, 0.06)"
- text: "| Hypothesis | Prior probability | Likelihood of the symptom |\n|---|---|---|\n| Migraine | 0.6 | 0.3 |\n| Tension | 0.3 | 0.1 |\n| Cluster | 0.1 | 0.9 |\n\nThe patient has the symptom. What is the posterior probability of Cluster?"
  value: "0.3"
- text: "Test characteristics\n- sensitivity 95%\n- specificity 88%\n\nPrevalence in this clinic: 1 in 20\n\nMy patient tested positive. What is the chance she really has the infection?"
  value: "bayes(0.05, 0.95, 0.12)"
- text: "8% of wells are tainted. A kit turns blue for 85% of tainted wells and for 10% of pure wells. The kit did not turn blue. What is the probability that the well is pure?"
  value: 1 - bayes(0.08, 0.15, 0.9)
- text: "Ash makes 50% of our chairs, Elm 30% and Oak 20%. 2% of Ash's chairs wobble, as do 5% of Elm's and 9% of Oak's. A chair wobbles. What is the probability that Elm did not make it?"
  value: 0.028 / 0.043
- text: "Out of every 5,000 stamps, 20 are forged. A lamp marks 90% of forgeries, but it also marks 2% of genuine stamps. What fraction of the marked stamps are forged?"
  value: bayes(0.004, 0.9, 0.02)
- text: "Rust is present on 4% of the beams. A probe has a miss rate of 10% and a false alarm rate of 5%. The probe raises an alarm. What is the probability that the beam is rust-free?"
  value: 1 - bayes(0.04, 0.9, 0.05)
- text: "A club has 30 rowers and 20 runners. A rower skips training with probability 0.1, and a runner with probability 0.3. A member skipped training. What is the probability that the member is a runner?"
  value: bayes(0.4, 0.3, 0.1)
- text: "6% of hives are weak. A weak hive hums loudly with probability 0.7, compared with 0.1 for a strong one. A weak hive swarms with probability 0.2, compared with 0.4 for a strong one. The signs are independent for each kind of hive. A hive hums loudly but does not swarm. What is the probability that it is weak?"
  value: bayes(0.06, 0.7 * 0.8, 0.1 * 0.6)
- text: "- Kiln A (prior 0.6): crazed glaze with probability 0.1\n- Kiln B (prior 0.4): crazed glaze with probability 0.3\n\nA pot has a crazed glaze. What is the probability that it came from Kiln B?"
  value: bayes(0.4, 0.3, 0.1)
- text: "A disease affects 2% of the population. A test for it never misses a case, but it gives a false positive for 4% of healthy people. A person tests positive. What is the probability that the person has the disease?"
  value: bayes(0.02, 1, 0.04)
- text: "A lock is jammed on 5% of mornings. A jammed lock always squeaks, and a working lock squeaks 10% of the time. The lock squeaks. What is the probability that it is jammed?"
  value: bayes(0.05, 1, 0.1)
- text: "The chance of snow is 30%. If it snows, the school closes with probability 0.6. Otherwise, it closes with probability 0.05. Given that the school closes, what is the probability that it snowed?"
  value: bayes(0.3, 0.6, 0.05)
- text: "A patient has a 35% chance of having a kidney stone. An ultrasound shows a stone in 70% of patients who have one and in 8% of patients who do not. The ultrasound shows no stone. What is the probability that she has one?"
  value: bayes(0.35, 0.3, 0.92)
- text: "The prevalence of a disease is 4%. Test A has sensitivity 90% and specificity 95%. It is positive. Test B has sensitivity 80% and specificity 90%. It is negative. The tests are conditionally independent. What is the probability of disease?"
  value: bayes(0.04, 0.9 * 0.2, 0.05 * 0.9)
- text: "A clinician puts the pre-test probability of a clot at 4%. A CT scan has a sensitivity of 90% and a specificity of 95%. The scan is normal. What is the probability of a clot now?"
  value: bayes(0.04, 0.1, 0.95)
- text: "4% of athletes dope. A test is positive for 90% of dopers and negative for 95% of clean athletes. An athlete tests positive. Using Bayes' theorem, what is the probability that the athlete is doping? Give your answer to three decimal places."
  value: bayes(0.04, 0.9, 0.05)
- text: "A sensor is used to check welds, 4% of which are cracked. Its sensitivity is 90% and its specificity is 95%. It reports a crack in a weld. What is the probability that the weld is really cracked?"
  value: bayes(0.04, 0.9, 0.05)
- text: "The prevalence of anaemia is 4%. The strip, which has sensitivity 90% and specificity 95%, is positive. The smear, which has sensitivity 80% and specificity 90%, is negative. Treating the results as independent given the true status, calculate the probability of anaemia."
  value: bayes(0.04, 0.9 * 0.2, 0.05 * 0.9)
- text: "A depot checked 500 tyres. Of the 50 that had a puncture, 45 tested positive, and of the 450 that were sound, 30 tested positive. What is the probability that a tyre that tests positive has a puncture?"
  value: 45 / 75
- text: "4% of pumps have a crack. A hum is heard in 90% of pumps that have a crack. The same noise occurs in 5% of pumps that have no crack. A hum is heard. What is the probability of a crack?"
  value: bayes(0.04, 0.9, 0.05)
- text: "A dog barks on 90% of the nights on which there is a fox and on 5% of the nights on which there is none. The chance of a fox is 4%. The dog barks. What is the probability of a fox?"
  value: bayes(0.04, 0.9, 0.05)
