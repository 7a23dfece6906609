"""What a tool returns. Everything downstream reads these generic parts, and never the kind of model."""

from typing import Annotated, Literal

from pydantic import Field

from causal_tools.spec.base import Spec

NOT_CHECKED = "Not checked"  # How a note begins if it reports a check that did not run. Renderers never hide those.


class Figure(Spec):
    label: str
    value: float
    unit: str | None = None


class Column(Spec):
    label: str
    unit: str | None = None


class Table(Spec):
    title: str
    columns: tuple[Column, ...]
    rows: tuple[tuple[str | float | None, ...], ...]
    marked: tuple[int, ...] = ()  # The rows to point at: the recommended option, the likeliest state.
    is_for_export: bool = False  # A list to act on. It may be long, so only its start is shown.


class Outcomes(Spec):
    """One option's possible payoffs, rising, with the chance of each. Many payoffs are pooled into bins."""

    label: str
    values: tuple[float, ...]
    chances: tuple[float, ...]
    mean: float
    bin_width: float = 0  # Above 0 if the values are the middles of bins.
    marked: bool = False


class OutcomeChart(Spec):
    kind: Literal["outcomes"] = "outcomes"
    title: str
    unit: str | None
    series: tuple[Outcomes, ...]


class Swing(Spec):
    """The answer with one input at each end of its span."""

    label: str
    input_unit: str | None
    inputs: tuple[float, float]
    values: tuple[float, float]


class Tornado(Spec):
    kind: Literal["tornado"] = "tornado"
    title: str
    unit: str | None
    base: float
    swings: tuple[Swing, ...]  # Widest first.


class Node(Spec):
    name: str
    label: str
    role: Literal["chance", "decision", "quantity", "utility"]
    hidden: bool = False


class Arrow(Spec):
    source: str
    target: str
    informs: bool = False  # The target is a decision that sees the source.
    is_hidden_cause: bool = False  # Neither end causes the other; something unmeasured drives both.
    is_a_guess: bool = False


class Graph(Spec):
    kind: Literal["graph"] = "graph"
    title: str
    nodes: tuple[Node, ...]
    arrows: tuple[Arrow, ...]


class Curve(Spec):
    label: str  # Curves that share a label share a look, and one line of the legend.
    x: tuple[float, ...]  # Rising.
    y: tuple[float, ...]
    band: tuple[tuple[float, float], ...] = ()  # The 95% interval of each y.
    is_faint: bool = False  # One of many, drawn behind the others.


class CurveChart(Spec):
    kind: Literal["curves"] = "curves"
    title: str
    x: Column
    y: Column
    series: tuple[Curve, ...]
    marks: tuple[Figure, ...] = ()  # Places on the x axis to point at, such as the budget that was asked about.


Chart = Annotated[OutcomeChart | Tornado | Graph | CurveChart, Field(discriminator="kind")]


class Guarantee(Spec):
    """What the run earned."""

    method: Literal["exact", "sampling", "heuristic", "estimate"] = "exact"  # An estimate is from data.
    is_sharp: bool | None = None  # For bounds: False if they are valid, but narrower ones may hold too.
    draws: int | None = None
    error: float | None = None  # Half the width of the value's 95% sampling interval.
    gap: float | None = 0.0  # No plan is better by more than this. None if no bound is known.


class Facts(Spec):
    """What only the tool can say towards the disclosures. None where a field has no meaning for the question."""

    choices: str | None = None
    preferences: str | None = None
    causal_model: str
    risk: str | None = None
    comparison: str | None = None
    scope: str | None = None
    basis: str | None = None  # Where data has tested or taught the model. Begins "Validated", "Learned" or "Assumed".
    guarantee: str | None = None
    uncertainty: str | None = None  # Where the tool itself measured it.
    method: str | None = None  # Where there is more to say than whether it was exact.


class Flip(Spec):
    """Past this value of one input, with the others as they are, another choice is best."""

    input: str
    label: str
    unit: str | None
    now: float
    side: Literal["below", "above"]
    at: float
    choice: str

    @property
    def distance(self) -> float:
        """How far the input must move, as a share of where it is or where it gets to."""
        return abs(self.at - self.now) / (max(abs(self.at), abs(self.now)) or 1)


class Need(Spec):
    """A missing input that the answer depends on."""

    input: str
    rule: str | None = None  # How the answer depends on it, where that can be said in a sentence.


class Branch(Spec):
    label: str
    removes: tuple[str, ...] = ()  # Guessed links that this reading drops, and those that it has instead.
    adds: tuple[str, ...] = ()


class Fork(Spec):
    """A guess about the model's shape that the answer depends on."""

    about: str
    question: str
    branches: tuple[Branch, ...]


class Finding(Spec):
    query: str = ""
    choice: str | None = None
    value: float | None = None
    unit: str | None = None
    interval: tuple[float, float] | None = None
    bounds: tuple[float, float] | None = None
    verdict: bool | None = None
    adjust: tuple[str, ...] | None = None  # A smallest set that removes confounding, if there is any such set.
    formula: str | None = None  # What identifies the answer, in text and in LaTeX.
    latex: str | None = None
    scores: tuple[Figure, ...] = ()  # The value of each option, or the chance of each state.
    ties: tuple[str, ...] = ()  # Other options that are as good as the choice.
    guarantee: Guarantee = Guarantee()
    needs: tuple[Need, ...] = ()  # Most decisive first.
    forks: tuple[Fork, ...] = ()
    is_knowable: bool = True  # False if no numbers put into this model could give the answer.
    notes: tuple[str, ...] = ()  # What a reader must know to use the value.

    # Filled only when an explanation is asked for.
    headline: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()
    flips: tuple[Flip, ...] = ()
    tables: tuple[Table, ...] = ()  # The first belongs beside the headline.
    charts: tuple[Chart, ...] = ()
    facts: Facts | None = None
