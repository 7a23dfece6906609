# Model-written payoff tables and stated utilities, each with the arithmetic of its answer.
- text: |-
    A vineyard is deciding how to use 12 hectares of spare land. The table gives the gain on each use.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which use is best on average, and what does it bring in?
  value: ".4*500+.6*100"
- text: |-
    We don't know yet how the economy will do.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Profits are after tax. Which has the highest expected profit?
  value: ".4*500+.6*100"
- text: |-
    Demand will be high with probability 0.2, medium with probability 0.5, and low otherwise.

    | Plan | High | Medium | Low |
    |---|---|---|---|
    | Mill | $500 | $200 | $50 |
    | Barn | $300 | $200 | $150 |

    Which has the highest expected profit?
  value: "100+100+15"
- text: |-
    Profits:

    | Plan | High | Medium | Low |
    |---|---|---|---|
    | Mill | $500 | $200 | $50 |
    | Barn | $300 | $200 | $150 |

    The probabilities of low, medium and high demand are 0.3, 0.5 and 0.2 respectively. Which has the highest expected profit?
  value: "100+100+15"
- text: |-
    Profits:

    | Plan | High | Medium | Low |
    |---|---|---|---|
    | Mill | $500 | $200 | $50 |
    | Barn | $300 | $200 | $150 |

    | Demand | Probability |
    |---|---|
    | Low | 0.3 |
    | Medium | 0.5 |
    | High | 0.2 |

    Which has the highest expected profit?
  value: "100+100+15"
- text: |-
    | Demand | High | Medium | Low |
    |---|---|---|---|
    | Chance | 20% | 50% | 30% |

    Profit for each plan:

    | Plan | High | Medium | Low |
    |---|---|---|---|
    | Mill | $500 | $200 | $50 |
    | Barn | $300 | $200 | $150 |

    Which has the highest expected profit?
  value: "100+100+15"
- text: |-
    | Plan | High | Medium | Low |
    |---|---|---|---|
    | Mill | $500 | $200 | $50 |
    | Barn | $300 | $200 | $150 |

    All three levels of demand are equally likely. Which has the highest expected profit?
  value: "750/3"
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Alternatively, we could lease the site for a guaranteed $280. Which has the highest expected profit?
  value: "280"
- text: |-
    Revenue:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Each plan also costs $50 to set up. Which has the highest expected profit?
  value: ".4*500+.6*100-50"
- text: |-
    The table shows revenue.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The mill costs $90 to build and the barn costs $20. Which has the highest expected profit?
  value: "240-20"
- text: |-
    | Route | Clear (0.7) | Jammed (0.3) |
    |---|---|---|
    | Motorway | 30 min | 80 min |
    | Lanes | 48 min | 52 min |

    Which route is quickest on average?
  value: "21+24"
- text: |-
    Journey times in minutes:

    | Traffic | Probability | Car | Train |
    |---|---|---|---|
    | Light | 60% | 25 | 40 |
    | Heavy | 40% | 70 | 42 |

    Which way of travelling has the shortest expected time?
  value: "24+16.8"
- text: |-
    | Outcome | Probability (%) | Shop profit | Van profit |
    |---|---|---|---|
    | Good | 30 | $900 | $500 |
    | Bad | 70 | $100 | $300 |

    Which has the highest expected profit?
  value: "360"
- text: |-
    | Option | Outcome | Probability | Payoff |
    |---|---|---|---|
    | Launch | Hit | 0.3 | $900 |
    |  | Miss | 0.7 | -$100 |
    | License | Certain | 1.0 | $250 |

    Which option has the highest EMV?
  value: "250"
- text: |-
    | Option | Outcome 1 | Probability 1 | Outcome 2 | Probability 2 |
    |---|---|---|---|---|
    | A | $100 | 0.5 | $20 | 0.5 |
    | B | $70 | 0.8 | $30 | 0.2 |

    Which has the higher expected value?
  value: "62"
- text: |-
    | Option | Payoff 1 | Prob | Payoff 2 | Prob |
    |---|---|---|---|---|
    | A | $100 | 0.5 | $20 | 0.5 |
    | B | $70 | 0.8 | $30 | 0.2 |

    Which has the higher expected value?
  value: "62"
- text: |-
    | Ticket | Price | Chance of winning | Prize |
    |---|---|---|---|
    | Red | $2 | 1 in 100 | $150 |
    | Blue | $5 | 1 in 50 | $400 |

    Which ticket has the best expected net gain?
  value: "3"
- text: |-
    | Well | Drilling cost | Chance of oil | Value if oil | Value if dry |
    |---|---|---|---|---|
    | North | $100k | 30% | $600k | $0 |
    | South | $60k | 20% | $500k | $10k |

    Which has the highest expected profit?
  value: "80000"
- text: |-
    | Policy | Annual premium | Out-of-pocket if there is a claim |
    |---|---|---|
    | Full | $900 | $100 |
    | Basic | $500 | $3,000 |

    The chance of a claim is 10%. Which has the lowest expected cost?
  value: "800"
- text: |-
    | Machine | Purchase price | Failure rate | Repair cost |
    |---|---|---|---|
    | Alpha | $4,000 | 20% | $3,000 |
    | Beta | $4,400 | 5% | $3,000 |

    Which has the lowest expected cost?
  value: "4550"
- text: |-
    Monthly profit (£k):

    | State of the market | Cafe | Bar |
    |---|---|---|
    | Strong (0.6) | 9 | 14 |
    | Weak (0.4) | 5 | -4 |

    Which should we open to maximise expected monthly profit?
  value: "7400"
- text: |-
    | Crop | Rain | No rain |
    |---|---|---|
    | Rice | $800 | $100 |
    | Millet | $400 | $450 |

    The forecast gives a 35% chance of rain. Which crop should the farmer plant for the best expected income?
  value: ".35*400+.65*450"
- text: |-
    | Venue | Sunny | Wet |
    |---|---|---|
    | Garden | €900 | €100 |
    | Hall | €500 | €500 |

    There is a 60% chance that it will be sunny. Takings are shown. Where should we hold the fair?
  value: "580"
- text: |-
    | Strategy | Win | Lose | P(win) |
    |---|---|---|---|
    | Trial | $90,000 | -$20,000 | 0.6 |
    | Arbitration | $60,000 | -$5,000 | 0.7 |

    Which strategy maximises the expected recovery?
  value: "46000"
- text: |-
    | Investment | Best case | Most likely | Worst case |
    |---|---|---|---|
    | Probability | 0.2 | 0.5 | 0.3 |
    | Shares | 900 | 300 | -400 |
    | Bonds | 250 | 200 | 150 |

    Returns are in dollars. Choose the investment with the greatest expected return.
  value: "210"
- text: |-
    | Fund | Good year | Bad year |
    |---|---|---|
    | Aspen | $500 (30%) | $100 (70%) |
    | Birch | $300 (60%) | $50 (40%) |

    Which fund has the greater expected gain?
  value: "220"
- text: |-
    A hospital compares two treatments by quality-adjusted life years (QALYs).

    | Treatment | P(success) | QALYs if success | QALYs if failure |
    |---|---|---|---|
    | Surgery | 0.8 | 12 | 2 |
    | Drugs | 0.6 | 10 | 7 |

    Which gives more expected QALYs?
  value: "10"
- text: |-
    A retailer must decide how many coats to order for 2026. Profit depends on how cold the winter is.

    | Order | Mild (0.4) | Cold (0.6) |
    |---|---|---|
    | 100 coats | $2,000 | $2,000 |
    | 200 coats | $500 | $4,000 |

    How many coats should it order to maximise expected profit?
  value: "2600"
- text: |-
    | Stock | Demand = 10 | Demand = 20 |
    |---|---|---|
    | Probability | 0.4 | 0.6 |
    | 10 | 50 | 50 |
    | 20 | 10 | 100 |

    Entries are daily profit in dollars. What is the best stock level?
  value: "64"
- text: |-
    Two contractors have bid for the roof. The final bill depends on whether the timbers are rotten, which has a probability of 0.25.

    | Contractor | Timbers sound | Timbers rotten |
    |---|---|---|
    | Ames | £8,000 | £16,000 |
    | Bell | £9,500 | £11,000 |

    Which contractor has the lower expected bill?
  value: "9875"
- text: |-
    The city can build only one barrier. Costs (in $ millions) include construction and flood damage.

    | Barrier | No flood (0.9) | Flood (0.1) |
    |---|---|---|
    | Low wall | 2 | 30 |
    | High wall | 5 | 8 |

    Which has the lowest expected cost?
  value: "4.8e6"
- text: |-
    | Project | Investment | Probability of success | Return if successful | Return if unsuccessful |
    |---|---|---|---|---|
    | Kiln | $10,000 | 0.6 | $30,000 | $5,000 |
    | Loom | $4,000 | 0.5 | $20,000 | $2,000 |

    Returns are before subtracting the investment. Which has the highest expected net return?
  value: "10000"
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The figures are profits. A consultant can tell us for certain which way the economy will go. What is the most we should pay for that information?
  value: ".4*500+.6*200-260"
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    A survey is available. Its record is below.

    | Survey result | Boom | Slump |
    |---|---|---|
    | Favourable | 0.8 | 0.3 |
    | Unfavourable | 0.2 | 0.7 |

    What is the expected value of sample information?
  value: ".32*500+.18*100+.08*300+.42*200-260"
- text: |-
    I am risk neutral and can enter only one of these contests. Entry is free.

    | Contest | Chance of winning | Prize |
    |---|---|---|
    | Essay | 10% | $2,000 |
    | Photo | 25% | $600 |

    If I don't win, I get nothing. Which should I enter?
  value: "200"
- text: |-
    | Scenario | Likelihood | Profit if we expand | Profit if we stay |
    |---|---|---|---|
    | Growth | 55% | $900 | $400 |
    | Decline | 45% | -$200 | $300 |

    Should we expand or stay?
  value: "405"
- text: |-
    Our firm sells to 300 shops. The rows are the options and the columns are the states of nature; each cell is a net present value in € million.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | 500 | 100 |
    | Barn | 300 | 200 |

    Using the expected value criterion, which plan should the firm adopt?
  value: "260e6"
- text: |-
    Ravi has a utility function u(x) = 1 − exp(−x/1,000).

    | Plan | Boom (50%) | Slump (50%) |
    |---|---|---|
    | Mill | $2,000 | -$500 |
    | Barn | $300 | $300 |

    Which should he choose, and what is its certainty equivalent?
  value: "300"
- text: |-
    Mia's current wealth is $10,000. Her utility is the square root of her wealth. Profits:

    | Plan | Boom (50%) | Slump (50%) |
    |---|---|---|
    | Mill | $12,500 | -$3,600 |
    | Barn | $2,000 | $2,000 |

    Which should she choose?
  value: "115**2"
- text: A manager judges profits by the utility function U(x) = x^0.5. A kiosk yields $900 with probability 0.5 and $100 with probability 0.5. A cart yields $350 for sure. Which does she choose, and what is its certainty equivalent?
  value: "400"
- text: My utility is exponential with a risk tolerance of $1,000. Shares gain $2,000 with probability 0.5 and lose $500 otherwise. A bond gains $300 for certain. Which should I pick?
  value: "300"
- text: Lena has utility u(x) = √x over her annual income x. A desk job pays $350 for certain. A sales job pays $900 or $100 with equal probability. Which should she take?
  value: "400"
- text: |-
    A bakery wants to reduce waste. Loaves wasted per day:

    | Schedule | Quiet day (30%) | Busy day (70%) |
    |---|---|---|
    | Early | 40 | 10 |
    | Split | 25 | 20 |

    Which schedule wastes the fewest loaves on average?
  value: "19"
- text: |-
    | Carrier | Freight charge | Probability of loss | Value lost |
    |---|---|---|---|
    | Swift | $700 | 2% | $20,000 |
    | Budget | $400 | 5% | $20,000 |

    Which carrier minimises expected total cost?
  value: "1100"
- text: |-
    | Server | Normal load | Peak load | P(normal) | P(peak) |
    |---|---|---|---|---|
    | Own | $100 | $900 | 0.8 | 0.2 |
    | Cloud | $250 | $350 | 0.7 | 0.3 |

    These are costs. Pick the cheaper one in expectation.
  value: "260"
- text: |-
    Three harvest outcomes are possible: good (probability 0.5), fair (0.3) and poor (0.2). The co-op will sign one contract, and it cannot be changed later.

    | Contract | Good | Fair | Poor |
    |---|---|---|---|
    | Spot | 90 | 50 | 10 |
    | Forward | 60 | 60 | 55 |

    Values are revenues in thousands of dollars. Which contract has the higher expected revenue?
  value: "62000"
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 profit | $100 loss |
    | Barn | $300 profit | break even |

    What should we do to maximise expected value?
  value: "140"
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    We could also do nothing, which earns nothing. Which has the highest expected profit?
  value: ".4*500+.6*100"
- text: |-
    | Probability | Plan A | Plan B |
    |---|---|---|
    | 0.25 | $400 | $200 |
    | 0.75 | $100 | $180 |

    Which plan has the higher expected payoff?
  value: "185"
- text: |-
    | Bid | Chance of acceptance | Profit if accepted | Profit if rejected |
    |---|---|---|---|
    | $90,000 | 0.7 | $10,000 | $0 |
    | $100,000 | 0.4 | $20,000 | $0 |

    Which bid maximises expected profit?
  value: "8000"
- text: |-
    | Plan | Boom | Slump |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    A boom has a 40% chance and a slump 60%. The owner wants to maximise expected profit. Which plan should she choose, and how much can she expect to make?
  value: ".4*500+.6*100"
- text: |-
    A ferry operator is planning next summer's timetable. Passenger numbers may be light or heavy, and the operating surplus for every combination appears below.

    | Timetable | Light, 45% | Heavy, 55% |
    |---|---|---|
    | Two boats | £120k | £150k |
    | Three boats | £60k | £240k |

    Which timetable is preferable on an expected value basis?
  value: "159000"
- text: |-
    | Heating system | Installation | Running cost, mild winter (0.7) | Running cost, cold winter (0.3) |
    |---|---|---|---|
    | Gas | $3,000 | $900 | $1,500 |
    | Pump | $3,500 | $400 | $700 |

    Which system has the lower expected total cost?
  value: "3990"
- text: |-
    An athlete has two routines. Points awarded:

    | Routine | Lands it | Score if landed | Score if not |
    |---|---|---|---|
    | Hard | 55% | 95 | 60 |
    | Easy | 90% | 80 | 65 |

    Which routine gives the higher expected score?
  value: ".55*95+.45*60"
- text: |-
    Here is the payoff matrix (in $1,000s).

    | Decision alternative | s1 | s2 |
    |---|---|---|
    | d1 | 100 | 20 |
    | d2 | 60 | 50 |

    Suppose P(s1) = 0.3 and P(s2) = 0.7. What is the recommended decision under the expected value approach?
  value: "53000"
- text: |-
    | Supplier | On-time probability | Cost if on time | Cost if late |
    |---|---|---|---|
    | Arno | 0.9 | €1,000 | €3,000 |
    | Brel | 0.7 | €800 | €2,000 |

    Who should get the order if we minimise expected cost?
  value: "1160"
- text: |-
    Sam has $5,000 to invest for one year. The table lists what it will be worth at the end.

    | Asset | Up market (0.6) | Down market (0.4) |
    |---|---|---|
    | Shares | $6,500 | $4,000 |
    | Bonds | $5,300 | $5,200 |

    Which asset has the highest expected final value?
  value: "5500"
- text: |-
    | Result | Chance | Net winnings |
    |---|---|---|
    | Jackpot | 1% | $500 |
    | Small win | 9% | $10 |
    | Lose | 90% | -$5 |

    Should I play, going by expected value?
  value: "1.4"
- text: |-
    Our analysts put the chance of a strike at 15%.

    | Mode | Strike | No strike |
    |---|---|---|
    | Rail | $38,000 | $31,000 |
    | Road | $34,000 | $33,000 |

    These are shipping costs, so lower is better. Which mode do you recommend?
  value: "32050"
- text: |-
    | Format | Flop | Modest | Hit |
    |---|---|---|---|
    | Chances | 1/2 | 1/3 | 1/6 |
    | Film | -60 | 30 | 300 |
    | Series | -12 | 24 | 60 |

    All figures are profits in millions of euros. Which format has the best expectation?
  value: "30e6"
- text: |-
    A clinic must pick one rota. Waiting times (minutes) depend on how many patients arrive.

    | Rota | Few arrivals (25%) | Many arrivals (75%) |
    |---|---|---|
    | Lean | 10 | 50 |
    | Full | 8 | 20 |

    Which rota minimises the expected wait?
  value: "17"
- text: |-
    | Option | Upfront cost | Outcome | Probability | Revenue |
    |---|---|---|---|---|
    | App | $20k | Popular | 0.4 | $100k |
    |  |  | Ignored | 0.6 | $10k |
    | Site | $5k | Popular | 0.5 | $40k |
    |  |  | Ignored | 0.5 | $10k |

    Which option earns more on average after its upfront cost?
  value: "26000"
- text: |-
    | Sales level | P(small shop) | Small shop profit | P(large shop) | Large shop profit |
    |---|---|---|---|---|
    | Low | 0.3 | $100 | 0.5 | -$100 |
    | High | 0.7 | $300 | 0.5 | $700 |

    Which shop has the higher expected profit?
  value: "300"
- text: |-
    The two options and their possible savings are listed here.

    | Measure | Prices rise (70%) | Prices fall (30%) |
    |---|---|---|
    | Insulate | £900 | £400 |
    | Glaze | £700 | £600 |

    Which saves more on average, and how much does it save?
  value: "750"
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The probabilities do not depend on our choice, and there are no other costs. Which has the highest expected profit?
  value: ".4*500+.6*100"
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Negative numbers would be losses. Assume that the firm is risk neutral. Calculate the expected profit of each plan and say which is best.
  value: ".4*500+.6*100"
- text: |-
    | Site | P(gold) | P(silver) | P(nothing) | Payoff if gold | Payoff if silver | Payoff if nothing |
    |---|---|---|---|---|---|---|
    | East | 0.1 | 0.3 | 0.6 | $900 | $200 | -$50 |
    | West | 0.2 | 0.1 | 0.7 | $600 | $300 | -$80 |

    Which site has the best expected payoff?
  value: "120"
- text: |-
    A trader is comparing three positions, shown with their gains under two equally likely scenarios.

    |  | Rally | Sell-off |
    |---|---|---|
    | Long | $800 | -$500 |
    | Short | -$400 | $600 |
    | Flat | $0 | $0 |

    Which has the largest expected gain?
  value: "150"
- text: |-
    | Warranty | Price | Chance of a repair | What I pay for a repair |
    |---|---|---|---|
    | None | $0 | 20% | $600 |
    | Standard | $80 | 20% | $100 |

    Which is cheapest in expectation?
  value: "100"
- text: |-
    Amounts payable by us:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the best expected monetary value?
  value: "240"
- text: |-
    We have been farming for 12 years. There are 9 of us.
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected profit?
  value: ".4*500+.6*100"
