"""Write dealers.csv: 1,000 invented dealers, some of whom were given a membership.

Larger and better rated dealers got it more often, and would have sold more anyway. It helps young dealers that sell
online the most, and holds back a few of the oldest.
"""

import csv
from pathlib import Path

import numpy as np

SIZE = 1000


def dealers() -> tuple[dict[str, list[object]], list[float]]:
    """The table, and what the membership truly adds to each dealer's sales."""
    rng = np.random.default_rng(7)
    region = rng.choice(["north", "south", "east", "west"], SIZE)
    years = rng.integers(1, 31, SIZE)
    staff = 2 + rng.poisson(rng.gamma(4, 2, SIZE))
    rating = np.clip(rng.normal(3.9, 0.5, SIZE), 1, 5).round(1)
    online = rng.random(SIZE) < 0.45
    is_member = rng.random(SIZE) < 1 / (1 + np.exp(0.3 - 0.08 * (staff - 10) - 0.7 * (rating - 3.9)))
    gain = 30 - 1.3 * years + online * (10 + 35 * np.exp(-years / 12))
    usual = 120 + 14 * staff + 25 * rating + 8 * np.sqrt(years) + 20 * online + 15 * (region == "north")
    table = {
        "dealer_id": np.array([f"D{number:04d}" for number in range(1, SIZE + 1)]),
        "region": region,
        "years": years,
        "staff": staff,
        "rating": rating,
        "online": np.where(online, "yes", "no"),
        "fee": 10 + staff,
        "membership": np.where(is_member, "yes", "no"),
        "sales": (usual + is_member * gain + rng.normal(0, 25, SIZE)).round(1),
    }
    return {name: column.tolist() for name, column in table.items()}, gain.tolist()


if __name__ == "__main__":
    columns, _ = dealers()
    with Path(__file__).with_name("dealers.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, lineterminator="\n").writerows([columns, *zip(*columns.values(), strict=True)])
