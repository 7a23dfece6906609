"""SVG elements. Every string passes through `element`, which escapes it, so a user's words stay text."""

from collections.abc import Iterable, Sequence

from markupsafe import Markup, escape

from causal_advisor.rendering.layout import printable
from causal_advisor.rendering.report.lettering import LINE, width_of

# A chart is laid out for one of two widths, since scaling one picture down would make its text unreadable.
WIDE, NARROW = 800, 340

Point = tuple[float, float]


def element(name: str, css: str, *children: str, **attributes: str | float) -> Markup:
    named = ({"class": css} if css else {}) | attributes
    pairs = "".join(
        f' {key.replace("_", "-")}="{escape(printable(value)) if isinstance(value, str) else _short(value)}"'
        for key, value in named.items()
    )
    inside = "".join(child if isinstance(child, Markup) else escape(printable(child)) for child in children)
    return Markup(f"<{name}{pairs}>{inside}</{name}>" if inside else f"<{name}{pairs}/>")


def picture(
    title: str, description: str, width: float, height: float, parts: Iterable[Markup], corner: Point = (0, 0)
) -> Markup:
    """Has no ids, so that any number of pictures can share a page."""
    return element(
        "svg",
        "chart",
        element("title", "", title),
        element("desc", "", description),
        *parts,
        role="img",
        width=width,
        height=height,
        viewBox=" ".join(map(_short, (*corner, width, height))),
    )


def group(css: str, tooltip: str, *parts: Markup) -> Markup:
    return element("g", css, element("title", "", tooltip), *parts)


def text(css: str, words: str, x: float, y: float, anchor: str = "start") -> Markup:
    return element("text", css, words, x=x, y=y, text_anchor=anchor)


def paragraph(css: str, lines: Sequence[str], x: float, y: float, anchor: str = "start") -> list[Markup]:
    return [text(css, words, x, y + at * LINE, anchor) for at, words in enumerate(lines)]


def line(css: str, start: Point, end: Point) -> Markup:
    return element("line", css, x1=start[0], y1=start[1], x2=end[0], y2=end[1])


def box(css: str, x: float, y: float, width: float, height: float, radius: float = 0) -> Markup:
    return element("rect", css, x=x, y=y, width=width, height=height, rx=radius)


def polygon(css: str, *corners: Point) -> Markup:
    return element("polygon", css, points=coordinates(*corners))


def coordinates(*points: Point) -> str:
    return " ".join(f"{_short(x)},{_short(y)}" for x, y in points)


def legend(keys: Sequence[tuple[Markup, str]], top: float, width: float) -> tuple[list[Markup], float]:
    """Samples, each drawn about (0, 0) and at most 24 wide, beside their meanings. Also gives the bottom edge."""
    parts, x, y = [], 0.0, top + 10
    for sample, meaning in keys:
        span = 31 + width_of(meaning, 12)
        if x and x + span > width:
            x, y = 0, y + 22
        parts.append(element("g", "", sample, transform=f"translate({coordinates((x + 13, y))})"))
        parts.append(text("small", meaning, x + 31, y + 4))
        x += span + 16
    return parts, y + 12


def _short(value: float) -> str:
    return f"{round(value, 1) + 0.0:.1f}".removesuffix(".0")
