import re
from xml.etree.ElementTree import fromstring

import pytest

from causal_advisor.rendering.report.axis import axis_over, ticks
from causal_advisor.rendering.report.lettering import width_of, wrapped
from causal_advisor.rendering.report.outcomes import outcomes_svg
from causal_advisor.rendering.report.page import chart_styles
from causal_advisor.rendering.report.svg import NARROW, WIDE
from causal_advisor.rendering.report.tornado import MOST_BARS, tornado_svg
from causal_tools.spec.findings import OutcomeChart, Outcomes, Swing, Tornado

both_widths = pytest.mark.parametrize("width", [WIDE, NARROW])


def option(values, chances=None, label="Option", bin_width=0):
    chances = chances or [1 / len(values)] * len(values)
    mean = sum(value * chance for value, chance in zip(values, chances, strict=True))
    return Outcomes(label=label, values=values, chances=chances, mean=mean, bin_width=bin_width)


def outcomes(*series, width=WIDE, unit="USD"):
    return fromstring(outcomes_svg(OutcomeChart(title="Profit", unit=unit, series=series), width))


def tornado(*answers, width=WIDE, label="price"):
    swings = [Swing(label=label, input_unit="USD", inputs=(8, 12), values=values) for values in answers]
    return fromstring(tornado_svg(Tornado(title="Swings", unit=None, base=100, swings=swings), width))


def having(root, css):
    return [part for part in root.iter() if css in part.get("class", "").split()]


def edges(rect):
    return float(rect.get("x")), float(rect.get("x")) + float(rect.get("width"))


def overflowing(root):
    def extent(text):
        width = width_of(text.text or "", 12 if "small" in text.get("class", "") else 13)
        left = float(text.get("x")) - width * {"start": 0, "middle": 0.5, "end": 1}[text.get("text-anchor")]
        return left > -1 and left + width < float(root.get("width")) + 1

    return [text.text for text in root.iter("text") if not extent(text)]


@both_widths
def test_options_share_the_axis_and_the_scale_of_chance(width):
    root = outcomes(option([-100, 300], [0.75, 0.25]), option([100]), width=width)
    loss, gain, sure = ({key: float(stem.get(key)) for key in ("x1", "y1", "y2")} for stem in having(root, "stem"))
    means = [float(mean.get("points").split(",")[0]) for mean in having(root, "mean")[:2]]

    assert sure["x1"] == pytest.approx((loss["x1"] + gain["x1"]) / 2, abs=0.1)
    assert (loss["y1"] - loss["y2"]) / (sure["y1"] - sure["y2"]) == pytest.approx(0.75, abs=0.01)
    assert means == pytest.approx([float(having(root, "zero")[0].get("x1")), sure["x1"]], abs=0.1)
    assert ["below" in stem.get("class") for stem in having(root, "stem")] == [True, False, False]


def test_bins_are_drawn_as_bars_that_change_at_zero():
    root = outcomes(option([at - 10.2 for at in range(40)], bin_width=1))
    bars = [rect for pool in having(root, "bin") for rect in pool.iter("rect")]
    zero = float(having(root, "zero")[0].get("x1"))

    assert len(bars) == 41 and not having(root, "stem")
    assert all((edges(bar)[1] < zero + 0.2) == (bar.get("class") == "below") for bar in bars)


def test_bins_too_thin_to_see_are_merged_and_keep_their_chance():
    pools = having(outcomes(option([at / 10 for at in range(40)], bin_width=0.1), option([200])), "bin")

    assert 1 < len(pools) < 10
    assert sum(float(pool.find("title").text.split(": ")[1][:-1]) for pool in pools) == pytest.approx(100)


@both_widths
@pytest.mark.parametrize("values", [[0], [5], [-1e12, 3e12], [1e-9, 3e-9], [1e9, 1e9 + 1], [-7, -3], [0.1 + 0.2, 0.3]])
def test_any_scale_and_label_stay_inside_the_picture(values, width):
    root = outcomes(option(values, label="A very long name " * 20), width=width, unit="litres")

    assert overflowing(root) == []
    assert all(0 < float(stem.get("x1")) < width for stem in having(root, "stem"))


@both_widths
def test_each_end_of_a_bar_carries_the_input_that_gives_it(width):
    root = tornado((70, 130), (110, 90), width=width)
    base = float(having(root, "base")[0].get("x1"))
    rising, falling = having(root, "swing")

    assert [text.text for bar in (rising, falling) for text in bar.iter("text")] == ["$8", "$12", "$12", "$8"]
    assert [rect.get("class") for rect in falling.iter("rect")] == ["high", "low"]
    assert [edges(bar.find("rect"))[1] for bar in (rising, falling)] == pytest.approx([base, base], abs=0.2)


def test_a_bar_on_one_side_of_the_base_does_not_reach_it():
    root = tornado((60, 80))
    reach = max(edges(rect)[1] for rect in having(root, "swing")[0].iter("rect"))

    assert reach < float(having(root, "base")[0].get("x1")) - 100


@both_widths
def test_a_long_tornado_says_how_much_it_leaves_out(width):
    root = tornado(*[(at, 200 - at) for at in range(30)], width=width, label="cost when the wind is high and " * 5)

    assert len(having(root, "swing")) == MOST_BARS
    assert f"The widest {MOST_BARS} of 30" in "".join(root.itertext())
    assert overflowing(root) == []


@pytest.mark.parametrize(
    ("ends", "unit", "labels"),
    [
        ((-238_000, 500_000), "USD", ["-$200k", "$0", "$200k", "$400k"]),
        ((0, 0.31), "probability", ["0%", "10%", "20%", "30%"]),
        ((1e6, 2.6e6), "coats", ["1M", "1.5M", "2M", "2.5M"]),
        ((1, 2.6), "EUR", ["€1", "€1.50", "€2", "€2.50"]),
    ],
)
def test_ticks_are_round(ends, unit, labels):
    assert list(ticks(axis_over(ends, 0, 250, unit)).values()) == labels


@pytest.mark.parametrize("words", ["one two three four five six seven", "x" * 40, "調査の価格" * 4])
def test_wrapping_fits_and_loses_nothing_unless_it_says_so(words):
    lines = wrapped(words, 100, 10)

    assert max(map(width_of, lines)) <= 100
    assert "".join(lines).replace(" ", "") == words.replace(" ", "")
    assert wrapped(words, 100, 1)[0].endswith("…")


@pytest.mark.parametrize("scheme", [0, 1], ids=["light", "dark"])
def test_text_has_the_contrast_that_wcag_asks_for(scheme):
    colours = dict(re.findall(r"--([\w-]+): #(\w+)", chart_styles().split("@media")[scheme]))

    def luminance(name):
        channels = [byte / 255 for byte in bytes.fromhex(colours[name].replace("fff", "ffffff"))]
        linear = [c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels]
        return 0.2126 * linear[0] + 0.7152 * linear[1] + 0.0722 * linear[2] + 0.05

    for ink in ("ink", "muted", "accent", "warm", "cool"):
        for ground in ("paper", "wash", "accent-wash", "warm-wash", "cool-wash"):
            darker, lighter = sorted(map(luminance, (ink, ground)))
            assert lighter / darker >= 4.5, (ink, ground)
