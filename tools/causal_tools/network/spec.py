"""What a network is made of: chance, decision, quantity and utility variables, and the preferences over them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, Self

from pydantic import BeforeValidator, Discriminator, Field, Tag, model_validator

from causal_tools.language.arrows import links_in
from causal_tools.language.formula import state_is
from causal_tools.spec.base import Formula, Label, Name, Spec, keyed, one_or_many
from causal_tools.spec.inputs import Assumed, Recorded, Source

REST = "rest"  # As a chance: whatever the rest of its row leaves.
NOT_APPLICABLE = "n/a"  # The state of a variable whose `only_if` is false.


def _condition(given: Any) -> Any:
    if isinstance(given, Mapping):
        return " and ".join(state_is(str(variable), str(state)) for variable, state in given.items()) or None
    return None if given == "otherwise" else given


Condition = Annotated[Formula | None, BeforeValidator(_condition)]


def _state(given: Any) -> Any:
    if isinstance(given, str):
        return {"name": given}
    return {"name": given, "value": given} if isinstance(given, int | float) else given


class State(Spec):
    name: Name
    value: Formula | None = Field(default=None, description="The number that the state stands for in arithmetic.")


class Option(State):
    only_if: Condition = Field(default=None, description="The option is open only when this holds.")


class Entry(Spec):
    state: Name
    p: Formula = Field(description="A formula, or 'rest' for what the other states leave.")


class Row(Spec):
    """The chance of each state; one left out has none. The first row whose `when` holds applies."""

    when: Condition = Field(default=None, description="Null for always, or otherwise.")
    chances: Annotated[tuple[Entry, ...], keyed("state", "p")]


class Case(Spec):
    """The first case whose `when` holds applies."""

    when: Condition = None
    value: Formula


class _Variable(Spec):
    name: Name
    label: Label | None = None

    @property
    def words(self) -> str:
        return self.label or self.name.replace("_", " ")


class Chance(_Variable):
    """An uncertain event with named states."""

    kind: Literal["chance"] = "chance"
    states: Annotated[
        tuple[Annotated[State, BeforeValidator(_state, json_schema_input_type=str | State)], ...],
        keyed("name", "value"),
        Field(min_length=1),
    ] = (State(name="yes"), State(name="no"))
    parents: Annotated[tuple[Name, ...], one_or_many] = Field(
        default=(), description="Causes that the table does not name."
    )
    only_if: Condition = Field(
        default=None, description="The event arises only when this holds; otherwise it is 'n/a'."
    )
    table: tuple[Row, ...] = Field(default=(), description="Empty if the chances are unknown.")
    holds_if: Condition = Field(
        default=None, description="In place of a table: it is in its first state exactly when this holds."
    )
    hidden: bool = Field(default=False, description="True if it is not measured.")

    @property
    def rows(self) -> tuple[Row, ...]:
        """Its table, or the one that `holds_if` stands for."""
        if self.holds_if is None:
            return self.table
        first, second = (state.name for state in self.states)
        return (Row(chances=(Entry(state=first, p=f"1 if ({self.holds_if}) else 0"), Entry(state=second, p=REST))),)

    @model_validator(mode="after")
    def _has_one_mechanism(self) -> Self:
        if self.holds_if and (self.table or len(self.states) != 2):
            raise ValueError("'holds_if' is for a variable with two states and no table")
        return self

    @model_validator(mode="before")
    @classmethod
    def _one_row_may_stand_alone(cls, given: Any) -> Any:
        if isinstance(given, Mapping) and isinstance(chances := given.get("table"), Mapping):
            return {"states": list(chances), **given, "table": [{"chances": chances}]}
        return given


class Decision(_Variable):
    """A choice. Decisions are taken in the order listed."""

    kind: Literal["decision"] = "decision"
    options: Annotated[
        tuple[Annotated[Option, BeforeValidator(_state, json_schema_input_type=str | Option)], ...],
        keyed("name", "value"),
        Field(min_length=1),
    ]
    sees: Annotated[tuple[Name, ...], one_or_many] = Field(default=(), description="Variables known when choosing.")
    only_if: Condition = Field(
        default=None, description="The choice arises only when this holds; otherwise it is 'n/a'."
    )
    forgets: bool = Field(default=False, description="True if it does not know earlier decisions or what they saw.")


FormulaOrCases = Annotated[
    Annotated[Formula, Tag("formula")] | Annotated[tuple[Case, ...], Tag("cases"), Field(min_length=1)],
    Discriminator(lambda value: "cases" if isinstance(value, list | tuple) else "formula"),
]


class _Numeric(_Variable):
    value: FormulaOrCases | None

    @property
    def cases(self) -> tuple[Case, ...]:
        return (Case(value=self.value),) if isinstance(self.value, str) else self.value or ()


class Quantity(_Numeric):
    """A number computed from other variables, or drawn from a continuous distribution."""

    kind: Literal["quantity"] = "quantity"
    value: FormulaOrCases | None = None  # None where nobody knows how it comes about.
    unit: Label | None = None
    hidden: bool = Field(default=False, description="True if it is not measured.")


class Utility(_Numeric):
    """A payoff or cost. Those of one objective are added up."""

    kind: Literal["utility"] = "utility"
    value: FormulaOrCases
    objective: Name | None = Field(default=None, description="Null if there is only one objective.")


Variable = Annotated[Chance | Decision | Quantity | Utility, Field(discriminator="kind")]


def _goal(given: Any) -> Any:
    return {"maximize": "maximise", "minimize": "minimise"}.get(given, given) if isinstance(given, str) else given


class Objective(Spec):
    name: Name = Field(default="payoff", description="A noun: profit, cost, life years.")
    goal: Annotated[Literal["maximise", "minimise"], BeforeValidator(_goal)] = "maximise"
    unit: Label | None = None
    weight: Formula | None = Field(
        default=None, description="With several objectives: the worth of one unit, if stated."
    )


class UtilityFunction(Spec):
    kind: Literal["utility"] = "utility"
    formula: Formula = Field(description="The utility of the total payoff x, such as sqrt(x).")


class ExponentialUtility(Spec):
    kind: Literal["exponential"] = "exponential"
    tolerance: Formula = Field(description="The risk tolerance, in the payoff's unit.")


class WorstTail(Spec):
    """Conditional value at risk: judge a plan by the average of its worst outcomes."""

    kind: Literal["cvar"] = "cvar"
    tail: Formula = Field(description="The share of outcomes that count as worst, such as a tenth.")


Risk = Annotated[UtilityFunction | ExponentialUtility | WorstTail, Field(discriminator="kind")]


class Claim(Spec):
    """Something taken to be true of the causes, with the words that say so."""

    says: Formula
    source: Source = Recorded()

    @model_validator(mode="before")
    @classmethod
    def _may_stand_alone(cls, given: Any) -> Any:
        return {"says": given} if isinstance(given, str) else given

    @property
    def is_a_guess(self) -> bool:
        return isinstance(self.source, Assumed) and not self.source.accepted


class Fact(Spec):
    """A known chance, average or count."""

    of: Formula = Field(description="Such as P(a=yes | b=no), expected(pay | b=no) or count(a=yes, b=no).")
    value: Formula


class Network(Spec):
    kind: Literal["network"] = "network"
    variables: Annotated[tuple[Variable, ...], keyed("name")] = ()
    objectives: Annotated[tuple[Objective, ...], one_or_many] = ()
    risk: Risk | None = Field(default=None, description="Null for risk neutral.")
    arrows: Annotated[tuple[Claim, ...], one_or_many] = ()
    assumptions: Annotated[tuple[Claim, ...], one_or_many] = ()
    facts: Annotated[tuple[Fact, ...], keyed("of", "value")] = ()

    @model_validator(mode="before")
    @classmethod
    def _arrows_may_stand_alone(cls, given: Any) -> Any:
        if not isinstance(given, Mapping) or "variables" in given or not isinstance(given.get("arrows"), list | str):
            return given
        texts = [given["arrows"]] if isinstance(given["arrows"], str) else given["arrows"]
        links = [link for text in texts if isinstance(text, str) for link in links_in(text)]
        return {**given, "variables": {end: {"kind": "chance"} for link in links for end in (link.source, link.target)}}
