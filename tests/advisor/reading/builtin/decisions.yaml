# Model-written problems. Each value is arithmetic, worked out from the text and not from the reader.
- text: "Option A pays $500 for sure. Option B pays $1,200 with probability 0.5 and $0 otherwise. Which has the higher expected value?"
  choice: Option B
  value: 0.5 * 1200
- text: "A farmer must choose between wheat and barley. Wheat yields a profit of $30,000 if the summer is wet and $12,000 if it is dry. Barley yields $22,000 if it is wet and $18,000 if it is dry. The probability of a wet summer is 0.4. Which crop maximises expected profit?"
  choice: barley
  value: 0.4 * 22000 + 0.6 * 18000
- text: "A company is deciding whether to launch a new product. Launching costs $200,000. There is a 60% chance of success, which would bring in $500,000 in revenue, and a 40% chance of failure, which would bring in $50,000. Not launching yields $0. What should the company do?"
  choice: launch
  value: 0.6 * 500000 + 0.4 * 50000 - 200000
- text: "An oil company can drill for $300,000 or sell the lease for $90,000. Drilling finds oil with probability 0.25, in which case it earns $1.8M; otherwise it earns nothing. Which is better in expectation?"
  choice: drill
  value: 0.25 * 1800000 - 300000
- text: "A lottery ticket costs $2. It wins $500 with probability 1 in 1,000. What is the expected value of buying a ticket?"
  value: 500 / 1000 - 2
- text: "What is the expected value of a bet that pays $80 with probability 0.25 and loses $20 with probability 0.75?"
  value: 0.25 * 80 - 0.75 * 20
- text: "A plaintiff can accept a settlement of $120,000 or go to court. In court she has a 55% chance of winning $300,000 and a 45% chance of winning nothing. Going to court costs $30,000 in legal fees either way. Which has the higher expected value?"
  choice: court
  value: 0.55 * 300000 - 30000
- text: "Insurance costs $400 and covers any damage in full. Without insurance, there is a 3% chance of a $10,000 loss. Which has the lower expected cost?"
  choice: without insurance
  value: 0.03 * 10000
- text: "Holding the concert outdoors earns €40,000 if it is sunny but loses €15,000 if it rains. Holding it indoors earns €18,000 regardless of the weather. There is a 30% chance of rain. Which maximises expected profit?"
  choice: outdoors
  value: 0.7 * 40000 - 0.3 * 15000
- text: "Stock X returns $900 with probability 0.2, $400 with probability 0.5 and -$300 with probability 0.3. Stock Y returns $350 with certainty. Which should a risk-neutral investor buy?"
  choice: Stock Y
  value: "350"
- text: "There are three plans. Plan A has a 70% chance of earning $10,000 and a 30% chance of losing $4,000. Plan B has a 40% chance of earning $20,000 and a 60% chance of losing $3,000. Plan C earns $5,500 for certain. Which plan is best by expected value?"
  choice: Plan B
  value: 0.4 * 20000 - 0.6 * 3000
- text: "Demand will be high with probability 0.3, medium with probability 0.5 and low with probability 0.2. A large plant earns $900k under high demand, $300k under medium demand and -$400k under low demand. A small plant earns $400k under high demand, $350k under medium demand and $100k under low demand. Which plant should be built?"
  choice: large plant
  value: 0.3 * 900000 + 0.5 * 300000 - 0.2 * 400000
- text: "Repairing the pump costs $1,500, with a 25% chance that it fails again and costs an additional $6,000. Replacing it costs $3,400. Which minimises expected cost?"
  choice: repair
  value: 1500 + 0.25 * 6000
- text: "A studio can sell a script for £80,000. Alternatively, it can produce the film itself. The film will be a hit with probability 0.2, earning £900,000, or a flop with probability 0.8, losing £100,000. What should it do to maximise expected profit?"
  choice: produce
  value: 0.2 * 900000 - 0.8 * 100000
- text: "If Priya takes the salaried job, she earns $70,000 for sure. If she freelances, she earns $110,000 with probability 0.45 and $45,000 otherwise. Which gives the higher expected income?"
  choice: freelance
  value: 0.45 * 110000 + 0.55 * 45000
- text: "The train takes 50 minutes. Driving takes 35 minutes with probability 0.7 and 90 minutes with probability 0.3. Which has the lower expected travel time?"
  choice: train
  value: "50"
- text: "The retrofit succeeds with probability 0.8. If it succeeds, it saves $50,000; if it fails, it loses $90,000. Doing nothing yields $0. Which option has the greater expected payoff?"
  choice: retrofit
  value: 0.8 * 50000 - 0.2 * 90000
- text: "Choose between a sure $3,000 and an 80% chance of $4,000, otherwise nothing. Which has the higher expected value?"
  choice: 80%
  value: 0.8 * 4000
- text: "Bonds pay $2,000 for certain. Shares pay $9,000, $2,500 or -$4,000 with probabilities 0.25, 0.5 and 0.25 respectively. Which has the larger expected return?"
  choice: shares
  value: 0.25 * 9000 + 0.5 * 2500 - 0.25 * 4000
- text: "The stall makes $800 or $200 with equal probability. The shift pays a fixed $450. Which is better on average?"
  choice: stall
  value: (800 + 200) / 2
- text: "A firm can bid on the bridge contract or the tunnel contract, but not both. The bridge bid costs $10,000 to prepare and has a 30% chance of winning a contract worth $150,000. The tunnel bid costs $25,000 to prepare and has a 50% chance of winning a contract worth $110,000. Which bid has the higher expected profit?"
  choice: bridge
  value: 0.3 * 150000 - 10000
- text: "Expanding gives a profit of $250,000 in a strong economy and a loss of $100,000 in a weak economy. Staying put gives a profit of $90,000 in a strong economy and $40,000 in a weak one. Economists put the chance of a strong economy at 65%. Which is the better decision?"
  choice: expanding
  value: 0.65 * 250000 - 0.35 * 100000
- text: "Supplier North charges $20,000 and has a 10% chance of a delay that would cost an extra $30,000. Supplier South charges $17,000 and has a 25% chance of a delay that would cost an extra $30,000. Which supplier has the lower expected total cost?"
  choice: North
  value: 20000 + 0.1 * 30000
- text: "Surgery gives 15 QALYs with probability 0.9 and 2 QALYs with probability 0.1. Physiotherapy gives 12 QALYs for certain. Which treatment has the higher expected QALYs?"
  choice: surgery
  value: 0.9 * 15 + 0.1 * 2
- text: "A game costs $5 to play. You win $20 with probability 0.2 and nothing otherwise. Should you play?"
  choice: nothing
  value: "0"
- text: "A retailer has two options. The first option is to renovate, which yields $60,000 with probability 0.5 and $10,000 with probability 0.5. The second option is to relocate, which yields $100,000 with probability 0.3 and $5,000 with probability 0.7. Which is better?"
  choice: renovate
  value: 0.5 * 60000 + 0.5 * 10000
- text: "With probability 0.35 the trial crop earns $14,000; otherwise it loses $2,000. The usual crop earns $3,000. Which has the higher expected profit, and what is it?"
  choice: trial crop
  value: 0.35 * 14000 - 0.65 * 2000
- text: "Exporting earns $50,000 if the tariff is lifted and loses $10,000 if it is not. The chance that the tariff is not lifted is 70%. Staying local earns $9,000. Which is best?"
  choice: local
  value: "9000"
- text: "Leasing earns $40,000 for sure. Mining earns $200,000 with probability 0.3 and loses $30,000 otherwise. What is the expected profit of mining?"
  value: 0.3 * 200000 - 0.7 * 30000
- text: "Settling costs $200,000. Fighting costs $50,000 in legal fees whatever happens. The chance of losing is 30%. If we lose, we pay $900,000 with probability 0.2 and $300,000 otherwise; if we win, we pay nothing. Which has the lower expected cost?"
  choice: fighting
  value: 50000 + 0.3 * (0.2 * 900000 + 0.8 * 300000)
- text: "A sure grant leaves me with $900. The contest leaves me with $2,500 with probability 0.4 and $100 otherwise. My utility is the square root of money. Which should I choose, and what is its certainty equivalent?"
  choice: grant
  value: "900"
- text: "Keeping the boat gives a final wealth of $160,000 with probability 0.8 and $40,000 otherwise. Selling it gives a final wealth of $115,000 for sure. Her utility is u(w) = ln(w). Which does she prefer?"
  choice: keeping
  value: 160000 ** 0.8 * 40000 ** 0.2
- text: |
    Food truck
    - 50%: $3,000 profit
    - 30%: $1,000 profit
    - 20%: $1,500 loss

    Catering
    - $1,400 guaranteed

    Which has the higher expected profit?
  choice: Food truck
  value: 0.5 * 3000 + 0.3 * 1000 - 0.2 * 1500
- text: |
    Option 1: Build
      - Cost: $120k
      - Success (70%): revenue $300k
      - Failure (30%): revenue $40k
    Option 2: Buy
      - Cost: $150k
      - Success (90%): revenue $280k
      - Failure (10%): revenue $60k
    Which has the best expected profit?
  choice: Buy
  value: 0.9 * 280000 + 0.1 * 60000 - 150000
- text: |
    Outcomes in QALYs.

    Bypass
    - 5% early death: 0 QALYs
    - survivors: 70% recover fully (12 QALYs), the remainder are left with angina (8 QALYs)

    Drugs
    - 9.5 QALYs for certain

    Which has the most expected QALYs?
  choice: Bypass
  value: 0.95 * (0.7 * 12 + 0.3 * 8)
- text: |
    - Auction: 40% chance of $12,000, otherwise $5,000
    - Dealer: $7,500 for sure
    - Consignment: $15,000 (25%), $6,000 (75%)
    Pick the best by expected value.
  choice: Consignment
  value: 0.25 * 15000 + 0.75 * 6000
- text: |
    Profits in £ thousands:

    | | Boom | Steady | Slump |
    |---|---|---|---|
    | Hotel | 300 | 120 | -150 |
    | Hostel | 140 | 100 | 10 |

    P(Boom) = 0.25, P(Steady) = 0.5, P(Slump) = 0.25. Which option has the highest EMV?
  choice: Hotel
  value: 0.25 * 300000 + 0.5 * 120000 - 0.25 * 150000
- text: "State\tProbability\tRent\tBuy\nPrices rise\t0.6\t$10,000\t$4,000\nPrices fall\t0.4\t$10,000\t$25,000\nThe figures are costs. Which is cheaper on average?"
  choice: Rent
  value: "10000"
- text: |
    | Venture | Probability of success | Profit if successful | Loss if it fails |
    |---|---|---|---|
    | Bakery | 0.7 | $50,000 | $20,000 |
    | Gym | 0.4 | $150,000 | $45,000 |

    Which venture has the highest expected profit?
  choice: Gym
  value: 0.4 * 150000 - 0.6 * 45000
- text: |
    | Defence | Build cost | Damage in a small storm | Damage in a big storm |
    |---|---|---|---|
    | Sandbags | $10k | $80k | $900k |
    | Sea wall | $150k | 0 | $100k |

    The chance of a small storm is 30% and of a big one 5%. Which has the lowest expected total cost?
  choice: Sandbags
  value: 10000 + 0.3 * 80000 + 0.05 * 900000
- text: |
    | Outcome | Probability | Payoff |
    |---|---|---|
    | Jackpot | 0.01 | $1,000 |
    | Small prize | 0.19 | $20 |
    | Blank | 0.8 | -$10 |

    What is the expected payoff?
  value: 0.01 * 1000 + 0.19 * 20 - 0.8 * 10
- text: |
    | Order | Demand 100 (0.3) | Demand 200 (0.7) |
    |---|---|---|
    | 100 units | $500 | $500 |
    | 200 units | -$100 | $1,000 |

    Which order size maximises expected profit?
  choice: 200 units
  value: 0.3 * -100 + 0.7 * 1000
- text: |
    | Plan | Good year | Bad year |
    |---|---|---|
    | Hire | $90k | -$40k |
    | Wait | $30k | $20k |

    There is a 55% chance of a good year. What is the expected value of perfect information?
  value: 0.55 * 90000 + 0.45 * 20000 - (0.55 * 90000 - 0.45 * 40000)
- text: "A miner may dig for $100,000 or walk away. There is a 30% chance that the seam is rich, in which case it returns $500,000 before digging costs; otherwise it returns nothing. A core test is positive for 90% of rich seams and for 20% of poor ones. What is the most she should pay for the test?"
  value: 0.3 * 0.9 * 400000 - 0.7 * 0.2 * 100000 - (0.3 * 500000 - 100000)
- text: "Opening a branch earns $300k if the town grows, which has a 50% chance, and loses $200k otherwise. Staying out is zero. A study costs $20k. It is favourable 80% of the time when the town grows and 10% of the time when it does not. Should we run the study first, open now, or stay out?"
  choice: study first
  value: 0.5 * 0.8 * 300000 - 0.5 * 0.1 * 200000 - 20000
- text: "Thinking of taking the show on tour. I'd say 30% it sells out (+$90k net), otherwise we're down $30k. Staying home is zero. A poll costs 2k: positive 9 times in 10 for hits, 2 in 10 for duds. Poll first, tour blind, or stay home?"
  choice: poll first
  value: 0.3 * 0.9 * 90000 - 0.7 * 0.2 * 30000 - 2000
- text: "A vineyard can harvest today for a certain profit of €62,000 or wait a week. If it waits, there is a 25% chance of a storm, in which case the profit is €20,000; otherwise the profit is €80,000. Which action has the higher expected profit?"
  choice: wait
  value: 0.25 * 20000 + 0.75 * 80000
- text: "A courier firm is considering two vans. The diesel van will cost £31,000 over its life if fuel stays cheap and £44,000 if fuel becomes expensive. The electric van will cost £37,000 in either case. Fuel stays cheap with probability 0.45. Determine the van with the lower expected cost."
  choice: electric
  value: "37000"
- text: "An angel investor puts $50,000 into a startup. With probability 0.1 she receives $600,000, with probability 0.3 she receives $50,000, and with probability 0.6 she receives nothing. Compute her expected net gain."
  value: 0.1 * 600000 + 0.3 * 50000 - 50000
- text: "Hana has been offered $15,000 to drop her claim. Her lawyer thinks a trial would award her $60,000 with probability 0.4 and nothing with probability 0.6. Should she take the offer or go to trial, if she maximises expected value?"
  choice: trial
  value: 0.4 * 60000
- text: "A baker must decide between a large batch and a small batch. A large batch makes $420 on a busy day and loses $90 on a quiet day. A small batch makes $200 on a busy day and $130 on a quiet day. Busy days occur 60% of the time. Which batch gives the greater expected profit?"
  choice: large batch
  value: 0.6 * 420 - 0.4 * 90
- text: "The downtown site offers a 50% chance of a $200,000 profit, a 30% chance of breaking even, and a 20% chance of a $120,000 loss. The suburban site offers a 90% chance of an $80,000 profit and a 10% chance of a $10,000 loss. Which site has the higher EMV?"
  choice: downtown
  value: 0.5 * 200000 - 0.2 * 120000
- text: "A homeowner faces a 2% chance of a flood that would cause $90,000 of damage. Full insurance costs $2,100. Should she buy the insurance or go without, if she wants to minimise expected cost?"
  choice: without
  value: 0.02 * 90000
- text: "Two treatments are available. Drug P extends life by 6 years with probability 0.5 and by 1 year otherwise. Drug Q extends life by 3 years for certain. Which gives the longer expected extension?"
  choice: Drug P
  value: 0.5 * 6 + 0.5 * 1
- text: "A musician can sign with a label for a guaranteed $40,000, or self-release. Self-releasing has a one-in-four chance of earning $130,000 and a three-in-four chance of earning $15,000. Which option is better on expected income?"
  choice: self-release
  value: 0.25 * 130000 + 0.75 * 15000
- text: "Sending the parcel by air costs $85. Sending it by sea costs $30, but with probability 0.08 it is lost and we must pay $600 to replace it. Which is cheaper in expectation?"
  choice: sea
  value: 30 + 0.08 * 600
- text: "A contractor must choose whether to bid. Bidding costs $8,000. The probability of winning is 0.35, and a win is worth $40,000. If the bid loses, the contractor gets nothing. Should the contractor bid, and what is the expected value of bidding?"
  choice: bid
  value: 0.35 * 40000 - 8000
- text: "Gamble X gives $100 with probability 1/3 and $10 with probability 2/3. Gamble Y gives $60 with probability 1/2 and $30 with probability 1/2. Which gamble would an expected-value maximiser choose?"
  choice: Gamble Y
  value: 60 / 2 + 30 / 2
- text: "The market will be favourable with probability 0.55. Building a large facility yields $180,000 in a favourable market and a loss of $150,000 in an unfavourable one; a small facility yields $90,000 or a loss of $25,000, respectively. Doing nothing yields $0. Which alternative has the highest EMV?"
  choice: small facility
  value: 0.55 * 90000 - 0.45 * 25000
- text: "An airline can hedge its fuel, fixing the bill at $12 million. If it does not hedge, the bill will be $9 million with probability 0.5, $13 million with probability 0.3, and $20 million with probability 0.2. Which policy has the lower expected cost?"
  choice: hedge
  value: "12e6"
- text: "Tariq is weighing up two summer jobs. Lifeguarding pays £3,200. Selling ice cream pays £5,000 in a hot summer and £1,800 in a cool summer, and forecasters give a 40% chance of a hot summer. Which job pays more on average?"
  choice: lifeguarding
  value: "3200"
- text: "There is a 70% chance that the conference sells out. If it sells out, the big hall earns $30,000 and the small hall earns $18,000. If it does not, the big hall loses $8,000 and the small hall earns $12,000. Which hall maximises expected profit?"
  choice: big hall
  value: 0.7 * 30000 - 0.3 * 8000
- text: "For a fee of $25, a player draws a card. She wins $200 with probability 0.05, $50 with probability 0.2, and nothing otherwise. What is her expected net winnings?"
  value: 0.05 * 200 + 0.2 * 50 - 25
- text: "Route North takes 45 minutes 80% of the time and 70 minutes 20% of the time. Route South takes 40 minutes 60% of the time and 80 minutes the rest of the time. Which route is quicker on average?"
  choice: North
  value: 0.8 * 45 + 0.2 * 70
- text: "Upgrading the server now costs $14,000. If we postpone, there is a 30% chance of an outage costing $55,000; otherwise postponing costs nothing. Which choice minimises the expected cost?"
  choice: upgrading
  value: "14000"
- text: |
    A garden centre is choosing how much stock to order. Expected weather: warm 50%, mixed 30%, cold 20%.

    | Order | Warm | Mixed | Cold |
    |---|---|---|---|
    | Light | €8,000 | €7,000 | €5,000 |
    | Heavy | €15,000 | €6,000 | -€6,000 |

    Each cell is the season's profit. Recommend an order using expected value.
  choice: Heavy
  value: 0.5 * 15000 + 0.3 * 6000 - 0.2 * 6000
- text: |
    | Fund | Bull (0.3) | Flat (0.5) | Bear (0.2) |
    |---|---|---|---|
    | Growth | 12.0 | 3.0 | -9.0 |
    | Income | 5.0 | 4.0 | 1.0 |

    All values are gains in thousands of dollars. Which fund should a risk-neutral saver hold?
  choice: Income
  value: 0.3 * 5000 + 0.5 * 4000 + 0.2 * 1000
- text: |
    | Option | Upfront cost | Chance of breakdown | Cost of breakdown |
    |---|---|---|---|
    | Basic | $2,000 | 30% | $9,000 |
    | Rugged | $3,800 | 5% | $9,000 |

    Which is cheapest overall in expectation?
  choice: Rugged
  value: 3800 + 0.05 * 9000
- text: |
    | Choice | Best case | P(best) | Other case | P(other) |
    |---|---|---|---|---|
    | Kiosk | $9,000 | 0.4 | $1,000 | 0.6 |
    | Cart | $5,000 | 0.8 | $2,000 | 0.2 |

    Which has the larger expected profit?
  choice: Cart
  value: 0.8 * 5000 + 0.2 * 2000
- text: |
    Three ways to sell the flat:

    1. Cash buyer: £210,000, certain
    2. Auction: 0.5 → £250,000; 0.3 → £205,000; 0.2 → £170,000
    3. Agent: £230,000 with probability 0.6, else £195,000

    Which has the greatest expected proceeds?
  choice: Auction
  value: 0.5 * 250000 + 0.3 * 205000 + 0.2 * 170000
- text: |
    **Launch now**
    - Strong uptake (35%): +$600k
    - Weak uptake (65%): -$150k

    **Delay a year**
    - Strong uptake (50%): +$350k
    - Weak uptake (50%): -$60k

    What maximises expected NPV?
  choice: Delay
  value: 0.5 * 350000 - 0.5 * 60000
- text: "A florist can rent a stall at the spring fair, which will produce a profit of $2,800 if the weather is fine and a loss of $900 if it is not. She could instead keep her shop open for a certain profit of $1,300. The probability of fine weather is 0.65. Which should she do?"
  choice: stall
  value: "0.65 * 2800 - 0.35 * 900"
- text: "An investor has the choice of a government bond returning $4,000 with certainty or a venture fund returning $25,000 with probability 0.3 and losing $4,000 with probability 0.7. Which has the greater expected return?"
  choice: venture
  value: "7500 - 2800"
- text: "A software firm must choose between building a tool in-house and buying it. Buying costs $95,000. Building costs $60,000 if the project goes smoothly and $150,000 if it runs into trouble; the chance of trouble is 30%. Which is cheaper in expectation?"
  choice: build
  value: "87000"
- text: "Planting soybeans gives a profit of $52,000, $38,000 or $11,000 with probabilities 0.3, 0.5 and 0.2. Planting cotton gives $80,000, $30,000 or −$10,000 with the same probabilities. Find the crop with the higher expected profit."
  choice: cotton
  value: "24000 + 15000 - 2000"
- text: "A scratch card costs £3. It pays £100 with probability 0.01, £10 with probability 0.1, and nothing otherwise. Find the expected profit per card."
  value: "-1"
- text: "Three strategies are under review. An aggressive campaign would earn $900,000 with probability 0.25 and lose $100,000 otherwise. A moderate campaign would earn $400,000 with probability 0.5 and $0 otherwise. A minimal campaign would earn $120,000 for certain. Recommend the strategy with the highest expected value."
  choice: moderate
  value: "200000"
- text: "A defendant may plead guilty and pay a fine of $5,000, or contest the charge. If he contests, he is acquitted with probability 0.6 and pays nothing; otherwise he pays $14,000. Which choice minimises his expected payment?"
  choice: plead
  value: "5000"
- text: "A charity can hold a gala or a fun run. The gala raises $90,000 with probability 0.6 and $30,000 with probability 0.4. The fun run raises $70,000 with probability 0.8 and $40,000 with probability 0.2. Which event has the higher expected proceeds?"
  choice: gala
  value: "66000"
- text: "Omar can commute by train, which always takes 42 minutes, or by car, which takes 30 minutes with probability 0.75 and 70 minutes with probability 0.25. Which has the lower expected time?"
  choice: car
  value: "40"
- text: "There is a 20% chance that a patent is granted. Filing costs $15,000, and a granted patent is worth $120,000; a rejected one is worth nothing. Not filing costs nothing. Should the inventor file?"
  choice: fil
  value: "9000"
- text: "| Decision | Low demand | High demand |\n|---|---|---|\n| Subcontract | $40,000 | $70,000 |\n| Overtime | $20,000 | $110,000 |\n| New line | -$50,000 | $160,000 |\n\nThe probability of high demand is 0.55. Which decision maximises expected profit, and what is that profit?"
  choice: Overtime
  value: "9000 + 60500"
- text: "| Weather | Probability | Beach kiosk | Cinema kiosk |\n|---|---|---|---|\n| Sunny | 50% | 900 | 200 |\n| Cloudy | 30% | 400 | 450 |\n| Rainy | 20% | 50 | 800 |\n\nDaily takings in euros. Where should the vendor set up?"
  choice: Beach
  value: "580"
- text: "Annual maintenance cost ($000s):\n\n| Policy | No failure (70%) | One failure (25%) | Two failures (5%) |\n|---|---|---|---|\n| Preventive | 40 | 55 | 70 |\n| Reactive | 10 | 90 | 170 |\n\nWhich policy is best?"
  choice: Reactive
  value: "38000"
- text: "Options for the old warehouse\n- Sell: $400,000 for certain\n- Convert to flats: costs $250,000; 60% chance of $900,000 in sales, 40% chance of $450,000\n- Lease: 80% chance of $420,000, 20% chance of $200,000\n\nWhich has the highest expected net value?"
  choice: Convert
  value: "470000"
- text: "| Bid | Probability of winning | Profit if we win |\n|---|---|---|\n| Low | 0.8 | $20,000 |\n| Medium | 0.5 | $45,000 |\n| High | 0.2 | $90,000 |\n\nWe get nothing if we lose. Which bid has the best expected profit?"
  choice: Medium
  value: "22500"
- text: "A toy maker can produce a robot or a puzzle. The robot will earn $240,000 if it is a hit and lose $60,000 if it is not; it has a 40% chance of being a hit. The puzzle will earn $50,000 for certain. Which product has the higher expected profit?"
  choice: robot
  value: "60000"
- text: "Jonas is offered a choice between €500 in cash and a raffle ticket that pays €3,000 with probability 0.2 and nothing otherwise. Which has the higher expected value?"
  choice: raffle
  value: "600"
- text: "A shipping line can route a vessel through the canal at a cost of $410,000, or around the cape, which costs $350,000 in calm seas and $560,000 in rough seas. Rough seas occur with probability 0.25. Which route minimises expected cost?"
  choice: cape
  value: "402500"
- text: "The expected payoffs of two designs are to be compared. Design Oak results in a profit of $70,000 with probability 0.6 and a loss of $20,000 with probability 0.4. Design Elm results in a profit of $40,000 with probability 0.9 and a loss of $5,000 with probability 0.1. Which is preferable?"
  choice: Elm
  value: "35500"
- text: "If the cafe extends its hours, there is a 45% chance that profit will be £30,000 and a 55% chance that it will be £8,000. If it keeps its current hours, profit will be £16,000. Which option should the owner choose?"
  choice: extend
  value: "17900"
- text: "An insurer sells a policy for $300. With probability 0.01 it must pay a claim of $20,000; otherwise it pays nothing. What is the insurer's expected profit?"
  value: "100"
- text: "A film distributor is choosing between a wide release and a limited release. A wide release nets $12M if reviews are good and loses $5M if they are poor. A limited release nets $4M if reviews are good and $1M if they are poor. Good reviews have probability 0.5. Which maximizes expected net income?"
  choice: wide
  value: "3500000.0"
- text: "Ines can invest in gold, which returns $3,000 for sure, or in a biotech stock, which returns $20,000 with probability 0.25 and loses $2,000 with probability 0.75. She is risk neutral. What should she do?"
  choice: biotech
  value: "3500"
- text: "A warranty costs $120. Without the warranty, there is a 15% chance of a $600 repair and a 5% chance of a $1,000 replacement; otherwise there is no cost. Which is cheaper on average?"
  choice: warranty
  value: "120"
- text: "Under contract A, a consultant receives a flat $18,000. Under contract B, she receives $10,000 plus a $20,000 bonus with probability 0.45. Which contract has the higher expected income?"
  choice: B
  value: "19000"
- text: "A team can kick, which scores 3 points with probability 0.8 and 0 points otherwise, or run, which scores 7 points with probability 0.4 and 0 points otherwise. Which play has the higher expected points?"
  choice: run
  value: "2.8"
- text: "A developer owns a plot. Building apartments would yield $2.0M with probability 0.5, $0.8M with probability 0.3, and a loss of $1.0M with probability 0.2. Building offices would yield $3.0M with probability 0.3 and $0.1M with probability 0.7. Selling the plot would yield $0.9M. Which use of the plot is best?"
  choice: apartments
  value: "1040000.0"
- text: "The payoff table below gives profits in thousands of dollars.\n\n| State of nature | Probability | Expand | Maintain | Sell |\n|---|---|---|---|---|\n| Good conditions | 0.7 | 800 | 1,300 | 320 |\n| Poor conditions | 0.3 | 500 | -150 | 320 |\n\nUse the expected value criterion to determine the best decision."
  choice: Maintain
  value: "865000"
- text: "I have to pick a supplier today.\n\n| Supplier | On time (80%) | Late (20%) |\n|---|---|---|\n| Kappa | $9,000 | $15,000 |\n| Lumen | $10,000 | $10,500 |\n\nThese are total costs. Which one should I go with?"
  choice: Lumen
  value: "10100"
- text: "| Project | Outcome | Probability | NPV ($m) |\n|---|---|---|---|\n| Solar | High | 0.3 | 12 |\n| | Low | 0.7 | 2 |\n| Wind | High | 0.5 | 9 |\n| | Low | 0.5 | -1 |\n\nWhich project has the higher expected NPV?"
  choice: Solar
  value: "5000000.0"
- text: "What to do with the roof:\n- Repair: $500, with a 20% chance of a further $3,000\n- Replace: $1,500\nWhich has the lower expected cost?"
  choice: Repair
  value: 500 + 0.2 * 3000
- text: "Rugs earn 900 dirhams with probability 0.5 and 100 dirhams otherwise. Lamps earn 400 dirhams. Which has the higher expected profit?"
  choice: Rugs
  value: 0.5 * 900 + 0.5 * 100
- text: "Kim can get to work by bus or by car. The bus takes 30 minutes, except when there are roadworks (10% of days), when it takes 50 minutes. The car takes 25 minutes with probability 0.5 and 45 minutes with probability 0.5. Which is faster on average?"
  choice: "bus"
  value: "0.9*30+0.1*50"
- text: "An entrepreneur is weighing a franchise against an independent shop. A franchise has an 80% chance of clearing $70,000 and a 20% chance of clearing $20,000. An independent shop has even odds of clearing $120,000 or losing $10,000. Which has the higher expected profit?"
  choice: "franchise"
  value: "0.8*70000+0.2*20000"
- text: "A farmer could sell her wheat now for $210 per tonne or hold it until spring. In spring the price will be $260 per tonne with probability 0.5 and $180 per tonne otherwise. Which gives the higher expected price?"
  choice: "hold"
  value: "0.5*260+0.5*180"
- text: "Renting a generator costs $3,000 and prevents any loss. Without a generator, there is a 20% chance of an outage, which would cause $18,000 in losses. Which has the lower expected cost?"
  choice: "generator"
  value: "3000"
- text: "Two funds are on offer, Kestrel and Osprey. Kestrel returns £50 with probability 0.6 and £10 with probability 0.4; Osprey returns £80 with probability 0.25 and £15 with probability 0.75. Which has the greater expected return?"
  choice: "Kestrel"
  value: "0.6*50+0.4*10"
- text: "An architect can take on only one of two commissions. The museum would bring a fee of $6,000 (70% likely) or $3,000 (30% likely). The villa would bring $9,000 (20% likely) or $3,500 (80% likely). Which should she accept?"
  choice: "museum"
  value: "0.7*6000+0.3*3000"
- text: "A vendor has to choose a pitch. Sunny days make up 60% of the summer, and the rest are rainy. The kiosk makes $900 on a sunny day and $400 on a rainy day. The arcade makes $500 on a sunny day and $800 on a rainy day. Which pitch has the higher expected takings?"
  choice: "kiosk"
  value: "0.6*900+0.4*400"
- text: "Our roof leaks. We could patch it for $400, but there is a one in four chance that the patch fails and we have to spend $2,000 more. Or we could replace it for $1,500. Which is cheaper on average?"
  choice: "patch"
  value: "400+0.25*2000"
- text: "Over the summer, Ali can either wait tables or tutor. Waiting tables will earn him exactly $2,200. If he tutors, he figures he has a 60% chance of making $3,000 and a 40% chance of making only $1,500. Which is the better choice on expected earnings?"
  choice: "tutor"
  value: "0.6*3000+0.4*1500"
- text: "The probabilities of high and low demand are 0.4 and 0.6. A large order yields $500 if demand is high and $100 if it is low. A small order yields $250 if demand is high and $200 if it is low. Which order is best?"
  choice: "large"
  value: "0.4*500+0.6*100"
- text: "Air freight costs $2,500 and carries no risk. Sending the goods by ship costs $1,000, with a 5% probability that they are damaged, for a loss of $20,000. Which minimizes expected cost?"
  choice: "ship"
  value: "1000+0.05*20000"
- text: "Lottery A offers a 10% chance to win $400 and a 90% chance to win nothing. Lottery B offers a 90% chance to win $50 and a 10% chance to win nothing. Which has the higher expected value?"
  choice: "Lottery B"
  value: "0.9*50"
- text: "An inventor must decide whether to manufacture her device or license it. Licensing would give her $300,000 with no risk. Manufacturing would give her $1,000,000 if the device catches on, but cost her $200,000 if it does not. She puts the chance that it catches on at 40%. What should she do?"
  choice: "license"
  value: "300000"
- text: "A yoga studio will add one class. A morning class would draw 120 people with probability 0.8 and 40 people with probability 0.2. An evening class would draw 150 people with probability 0.4 and 60 people with probability 0.6. Which has the higher expected attendance?"
  choice: "morning"
  value: "0.8*120+0.2*40"
- text: "A household can choose a fixed tariff or a variable tariff. The fixed tariff will cost £1,800 over the year. The variable tariff will cost £1,500 if prices fall (probability 0.3), £1,800 if they stay the same (probability 0.4), and £2,400 if they rise (probability 0.3). Which has the lower expected cost?"
  choice: "fixed"
  value: "1800"
- text: "For the sequel, the studio estimates a 50% chance of a $40 million profit and a 50% chance of a $10 million profit. For the remake, it estimates a 30% chance of a $70 million profit and a 70% chance of a $5 million loss. Which film should it make?"
  choice: "sequel"
  value: "0.5*40e6+0.5*10e6"
- text: "A builder is deciding whether to bid for a contract. Preparing the bid costs $5,000. She has a 40% chance of winning, in which case she earns $50,000. If she does not bid, she earns nothing. Should she bid?"
  choice: "bid"
  value: "0.4*50000-5000"
- text: "At a fair, a player picks either the spinner or the dice. The spinner pays out $40 one time in four and $8 three times in four. The dice pay out $60 one time in six and $6 five times in six. Which has the greater expected payout?"
  choice: "spinner"
  value: "0.25*40+0.75*8"
- text: "Option 1 is to run a food truck, which nets $1,400 with probability 0.7 and $600 with probability 0.3. Option 2 is to cater a wedding, which nets $1,100 for certain. Which is better?"
  choice: "truck"
  value: "0.7*1400+0.3*600"
- text: "A patient can have the standard therapy or a new therapy. The standard therapy gives a life expectancy of 10 years. The new therapy works with probability 0.6, giving 15 years; if it fails, she can expect 5 years. Which maximises life expectancy?"
  choice: "new"
  value: "0.6*15+0.4*5"
- text: "Site options\n\nHill site:\n  30% chance: profit of $2,000\n  70% chance: profit of $900\nValley site:\n  50% chance: profit of $3,000\n  50% chance: loss of $800\n\nWhich has the higher expected profit?"
  choice: "Hill"
  value: "0.3*2000+0.7*900"
- text: "Mia needs a laptop. A new one is $900. A refurbished one is $500, but it has a 20% chance of dying, in which case she would spend a further $700. Which has the lower expected total cost?"
  choice: "refurb"
  value: "500+0.2*700"
- text: "A café can upgrade its oven, paying $2,000, or keep the old one. With the upgrade, profit is $9,000 or $4,000 with equal probability, before paying for it. With the old oven, profit is $4,200. Which is better on average?"
  choice: "upgrad"
  value: "0.5*9000+0.5*4000-2000"
- text: "There is a 10% chance of theft. With insurance, I pay a $500 premium and lose only $200 in a theft. Without insurance, I lose $8,000 in a theft. Which has the lower expected cost?"
  choice: "insur"
  value: "500+0.1*200"
- text: "Li earns $60,000 in her current job. A start-up offers $40,000 plus a 25% chance of a $60,000 bonus. Should she stay or join the start-up, going by expected income?"
  choice: "stay"
  value: "60000"
- text: "Corn earns $700 in a wet year and loses $400 in a dry one, while wheat earns $500 in a wet year and $200 in a dry one. Three years in ten are dry. Which has the higher expected profit?"
  choice: "wheat"
  value: "0.7*500+0.3*200"
- text: "A breeder can sell a foal for $5,000, or train it for $4,000. A trained horse is worth $20,000 with probability 0.2 and $5,000 otherwise. Which has the higher expected net value?"
  choice: "sell"
  value: "5000"
- text: "A dealer will pay $6,000 for the desk. An auction charges a $500 fee and fetches $9,000 or $5,000 with equal probability. Which gives the higher expected net proceeds?"
  choice: "auction"
  value: "0.5*9000+0.5*5000-500"
- text: "If we launch, there is a 50% chance that a rival responds. If the rival responds, we lose $50. If not, we earn $500 with probability 0.6 and $100 with probability 0.4. Waiting earns $80. Which has the higher expected profit?"
  choice: "launch"
  value: "0.5*(0.6*500+0.4*100)-0.5*50"
- text: "A shop that promotes tents will earn $900 with probability 0.6 and $100 otherwise. Promoting stoves will earn $500 for sure. Which has the higher expected profit?"
  choice: "tents"
  value: "0.6*900+0.4*100"
- text: "A baker can sell her van at once for $7,000 or auction it. At auction it will fetch either $10,000 or $5,000, each with probability 0.5. Which is better on average?"
  choice: "auction"
  value: "0.5*10000+0.5*5000"
- text: "Patching costs $1,400, and there is a 40% chance of a leak that would cost another $5,500. Reroofing costs $3,300, and there is a 3% chance of the same leak. Which has the lower expected cost?"
  choice: "reroofing"
  value: "3300+0.03*5500"
- text: "The direct flight costs $690. The connecting flight costs $470, but 18% of the time the connection is missed, adding $750 in hotel and rebooking charges. Which has the lower expected cost?"
  choice: "connecting"
  value: "470+0.18*750"
- text: "Bidding for the contract costs $5,000. The firm has a 30% chance of winning, in which case it earns $40,000. Not bidding earns nothing. Should it bid?"
  value: "0.3*40000-5000"
- text: "An heir with utility u(x) = sqrt(x) may take a cottage worth $160,000 or a painting. The painting is worth $810,000 with probability 0.5 and $10,000 otherwise. Which should he take?"
  choice: "painting"
  value: "(0.5*900+0.5*100)*(0.5*900+0.5*100)"
