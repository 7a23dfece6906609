# Model-written tables that a careless reader would get wrong. Each must end in a question.
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which should I turn down?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which comes last on expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the second largest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which protects me best?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which could earn the most?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which is best under the Wald criterion?
- text: |-
    We will do this for 12 years. Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected total profit?
- text: |-
    We can bear a loss of 50 at most. Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    There are 9 of us. Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which gives each of us the most on average, and how much?
- text: |-
    We will sell 40 crates. The table gives the profit on one crate.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    | Job | Base salary | Chance of bonus | Bonus |
    |---|---|---|---|
    | Agency | $50,000 | 40% | $20,000 |
    | Bank | $55,000 | 20% | $10,000 |

    Which job has the higher expected total pay?
- text: |-
    | Route | Normal time | Chance of delay | Extra time if delayed |
    |---|---|---|---|
    | Ring | 30 | 0.5 | 20 |
    | Town | 25 | 0.6 | 40 |

    Which has the lowest expected time?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The table shows how much less we would earn than with hindsight. Which is best by expected value?
- text: |-
    The table gives each plan's shortfall from the best payoff.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which is best?
- text: |-
    | Plan | Price | Profit in a boom (40%) | Profit in a slump (60%) |
    |---|---|---|---|
    | Mill | $5 | $500 | $100 |
    | Barn | $9 | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    Takings:

    | Plan | Ticket price | Boom (40%) | Slump (60%) |
    |---|---|---|---|
    | Mill | $5 | $500 | $100 |
    | Barn | $9 | $300 | $200 |

    Which is best on average?
- text: |-
    Tickets sold:

    | Show | Price | Boom (40%) | Slump (60%) |
    |---|---|---|---|
    | Opera | $5 | 500 | 100 |
    | Circus | $9 | 300 | 200 |

    Which has the highest expected income?
- text: |-
    | Show | Unit cost | Boom (40%) | Slump (60%) |
    |---|---|---|---|
    | Opera | $5 | $500 | $100 |
    | Circus | $9 | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    | Plan | Fixed income | Boom (40%) | Slump (60%) |
    |---|---|---|---|
    | Mill | $50 | $500 | $100 |
    | Barn | $90 | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    | Plan | Initial grant | Boom (40%) | Slump (60%) |
    |---|---|---|---|
    | Mill | $50 | $500 | $100 |
    | Barn | $90 | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    We have $200 to spend.

    | Project | Cost | P(success) | Revenue on success |
    |---|---|---|---|
    | Kiln | $300 | 0.5 | $1,900 |
    | Loom | $50 | 0.6 | $500 |

    Which has the highest expected profit?
- text: |-
    Annual profit:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected profit over the life of the lease?
- text: |-
    | Plan | Chance of fire | Chance of theft | Loss if fire | Loss if theft |
    |---|---|---|---|---|
    | Open | 0.6 | 0.7 | $900 | $100 |
    | Locked | 0.1 | 0.1 | $900 | $100 |

    Which has the lowest expected cost?
- text: |-
    The table shows what each plan costs.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected value?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    These are amounts that we would have to pay out. Which is best?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The amounts are what we owe the bank. Which has the highest expected profit?
- text: |-
    Fines:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | 500 | 100 |
    | Barn | 300 | 200 |

    Which plan has the best expected payoff?
- text: |-
    | Plan | Boom (40%) | Slump (60%) | Staff |
    |---|---|---|---|
    | Mill | $500 | $100 | 4 |
    | Barn | $300 | $200 | 9 |

    Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |
    | Total | $800 | $300 |

    Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |
    | Both | $800 | $300 |

    We may build only one. Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |
    | Column maximum | $500 | $200 |

    Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Revenue | $500 | $100 |
    | Costs | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    The mill burned down last night.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    We lack a permit for the mill.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    We can choose any plan but the mill.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The first plan needs a permit that we lack. Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The council has vetoed the bigger building. Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    We would go under with a profit below $150. Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    We must be sure of covering the payroll. Which is best?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    I always plan for the bad case. Which is best?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    I can't stand uncertainty. Which is best?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    I prefer predictable results. Which is best?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which is best if there is a slump?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which does best in a boom?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the smallest expected regret?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which is most likely to make the larger profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which plan should we drop?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which is best for a buyer who pays these sums?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    What do we lose on average by choosing the barn?
- text: |-
    Profit per tonne:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    We will ship 40 tonnes. Which has the highest expected profit?
- text: |-
    We run 6 sites. Profit at a site:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected total profit?
- text: |-
    Monthly profit:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected profit for the year?
- text: |-
    Profits, in hundreds of dollars:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | 500 | 100 |
    | Barn | 300 | 200 |

    Which has the highest expected profit?
- text: |-
    The mill's figures are in euros.

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | 500 | 100 |
    | Barn | 300 | 200 |

    Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    A partner takes half of any profit. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Our agent keeps a cut of whatever we make. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    We will know the state of the economy before we choose. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The slump has already begun. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Building the barn makes a boom more likely. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The two column headings are the wrong way round. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Each plan costs $50 to set up. Which has the highest expected profit?
- text: |-
    Revenue:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    We have already spent $50 on the mill. Which has the highest expected profit?
- text: |-
    Revenue:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The mill might need a $50 permit. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    We also get a fixed grant of $400. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Our rent is a fixed $400. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The bank guarantees a loan of $900. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    We can pick any two. Which has the highest expected profit?
- text: |-
    | Car | Price (40%) | Comfort (60%) |
    |---|---|---|
    | Hatch | 7 | 5 |
    | Saloon | 4 | 9 |

    Which is best?
- text: |-
    | Ad | Clicked | Ignored |
    |---|---|---|
    | Red | 40 | 960 |
    | Blue | 55 | 945 |

    Which is best on average?
- text: |-
    | From | Good | Worn |
    |---|---|---|
    | Good | 0.8 | 0.2 |
    | Worn | 0.1 | 0.9 |

    Which is best on average?
- text: |-
    | Us | Hold (50%) | Cut (50%) |
    |---|---|---|
    | Hold | 9, 8 | 4, 10 |
    | Cut | 11, 3 | 6, 5 |

    Which has the highest expected profit?
- text: |-
    | Project | Probability | Profit |
    |---|---|---|
    | Kiln | 0.4 | $900 |
    | Loom | 0.6 | $500 |

    Which has the highest expected profit?
- text: |-
    | Shop | Market share | Profit |
    |---|---|---|
    | North | 40% | $900 |
    | South | 60% | $500 |

    Which has the highest expected profit?
- text: |-
    | State | Probability | Revenue | Wages |
    |---|---|---|---|
    | Boom | 0.4 | $900 | $300 |
    | Slump | 0.6 | $500 | $200 |

    What is the expected profit?
- text: |-
    | Project | Cost | P(success) | Net profit if successful |
    |---|---|---|---|
    | Kiln | $100 | 0.5 | $900 |
    | Loom | $50 | 0.6 | $500 |

    Which has the highest expected profit?
- text: |-
    | Project | Cost | P(success) | Revenue on success |
    |---|---|---|---|
    | Kiln | $100 | 0.5 | $900 |
    | Loom | $50 | 0.6 | $500 |

    The cost is returned if the project fails. Which has the highest expected profit?
- text: |-
    | Project | Cost | P(success) | Revenue on success |
    |---|---|---|---|
    | Kiln | $100 | 0.5 | $900 |
    | Loom | $50 | 0.6 | $500 |

    A sponsor meets the cost. Which has the highest expected profit?
- text: |-
    | Project | Cost last year | P(success) | Revenue on success |
    |---|---|---|---|
    | Kiln | $100 | 0.5 | $900 |
    | Loom | $50 | 0.6 | $500 |

    Which has the highest expected profit?
- text: |-
    | Builder | Cost | Chance of overrun | Cost if overrun |
    |---|---|---|---|
    | Ames | $100 | 0.5 | $150 |
    | Bell | $120 | 0.1 | $140 |

    Which has the lowest expected cost?
- text: |-
    | Pump | Monthly fee | Chance of a fault | Cost of a fault |
    |---|---|---|---|
    | Ames | $10 | 0.5 | $150 |
    | Bell | $12 | 0.1 | $140 |

    Which has the lowest expected cost?
- text: |-
    | Plan | Chance of rain | Profit if wet | Profit if dry |
    |---|---|---|---|
    | Tent | 0.3 | $100 | $900 |
    | Hall | 0.2 | $400 | $500 |

    Which has the highest expected profit?
- text: |-
    | Plan | Chance of failure | Profit |
    |---|---|---|
    | Tent | 0.3 | $900 |
    | Hall | 0.2 | $500 |

    Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | 12% | -3% |
    | Barn | 5% | 4% |

    Which has the highest expected return?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | ? |

    Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 a month | $100 a month |
    | Barn | $3,000 | $2,000 |

    Which has the highest expected profit?
- text: |-
    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill (closed) | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected profit?
- text: |-
    | Plan | Year 1 | Year 2 |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    The two plans are equally likely to be approved. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | High | Medium | Low |
    |---|---|---|---|
    | Mill | $500 | $200 | $50 |
    | Barn | $300 | $200 | $150 |

    There is a 70% chance of high or medium demand and a 30% chance of low demand. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom | Slump |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Prices are likely to be 30% higher in a boom. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom | Slump |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Last year the chance of a boom was 30%. Which has the highest expected profit?
- text: |-
    Profits:

    | Plan | Boom | Slump |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    With the mill, the chance of a boom is 30%. Which has the highest expected profit?
- text: |-
    My utility is the square root of wealth plus 100. Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which is best?
- text: |-
    My utility is u(x) = ln(x + 100). Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which is best?
- text: |-
    My utility is u(x) = x - sqrt(x). Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which is best?
- text: |-
    My utility is u(x) = sqrt(x). Profits:

    | Plan | Boom (40%) | Slump (60%) |
    |---|---|---|
    | Mill | $500 | $100 |
    | Barn | $300 | $200 |

    Which has the highest expected profit?
