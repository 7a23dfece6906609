# Arrows and a synthetic table of 60 shops. Equations are fitted to it, so that one shop's case can be asked about.
format: 1
title: Ads, visits and sales
data: fitted-sales.csv
model:
  arrows: [ads -> visits -> sales, ads -> sales]
questions:
  - expected(sales[ads=8] | ads=5, visits=20, sales=36)
  - indirect(ads -> sales)
  - recourse(sales >= 45 | ads=5, visits=20, sales=36, change=[ads])
