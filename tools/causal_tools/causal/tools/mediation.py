"""The tools `direct` and `indirect`: the part of an effect that runs along some paths and not others."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from causal_tools.causal.estimates import Estimator
from causal_tools.causal.tools.averaging import causal_tool, finding_of
from causal_tools.causal.tools.contrasts import Contrast, contrast_of
from causal_tools.causal.tools.grounds import with_grounds
from causal_tools.causal.tools.posed import Posed
from causal_tools.errors import ProblemError
from causal_tools.language.arrows import ArrowQuestion, arrow_question
from causal_tools.network.conditions import named
from causal_tools.network.potentials import Average, Potential, Setting, settings_in, settings_in_words
from causal_tools.network.structure import Structure
from causal_tools.network.tabulation import structure
from causal_tools.problem import Problem
from causal_tools.spec.findings import Column, Finding, Table
from causal_tools.wording import listed


def mediators(model: Structure, contrast: Contrast, of: Sequence[str] | None = None) -> list[str]:
    """The last steps on the way from the cause: the parents of the outcome that the cause can change."""
    targets = contrast.outcome.variables if of is None else of
    parents = {parent for name in targets for parent in model.parents[name]} - {*contrast.causes, *targets}
    return sorted(parent for parent in parents if not model.ancestors([parent]).isdisjoint(contrast.causes))


def as_under(names: Sequence[str], settings: Mapping[str, Setting]) -> dict[str, Setting]:
    return {name: Potential(name, settings) for name in names}


def all_but_through(contrast: Contrast, names: Sequence[str]) -> Average:
    """The cause changes, while these stay as they would have been."""
    return contrast.change({**contrast.treated, **as_under(names, contrast.control)}, contrast.control)


def only_through(contrast: Contrast, names: Sequence[str]) -> Average:
    """The cause stays, while these move as if it had changed."""
    return contrast.change({**contrast.control, **as_under(names, contrast.treated)}, contrast.control)


def variables_named(model: Structure, contrast: Contrast, terms: Sequence[str]) -> list[str]:
    names = [named(model, term) for term in terms]
    for name in names:
        if name not in model.variables or name in (*contrast.causes, *contrast.outcome.variables):
            raise ProblemError(f"{name} cannot lie between the cause and the outcome. Name another variable.")
    return names


def parts_table(estimator: Estimator, contrast: Contrast) -> tuple[Table, ...]:
    model = structure(estimator.problem)
    steps = mediators(model, contrast)
    parts = {"Total": contrast.change(contrast.treated, contrast.control), "Direct": all_but_through(contrast, steps)}
    parts |= {f"Through {model.variables[name].words}": only_through(contrast, [name]) for name in steps[:6]}
    rows = tuple(
        (label, value) for label, average in parts.items() if steps and (value := estimator.point(average)) is not None
    )
    columns = (Column(label="Part"), Column(label="Effect", unit=contrast.outcome.unit))
    return (Table(title="The effect, by path (the parts need not add up)", columns=columns, rows=rows),) * (
        len(rows) > 1
    )


def _posed(contrast: Contrast, kind: str, how: str, average: Average) -> Posed:
    subject = f"{kind} effect of {contrast.words} on {contrast.outcome.words}{how}{contrast.population.words}"
    posed = Posed(subject, contrast.outcome.unit, (average,), is_a_difference=True)

    def answer(estimator: Estimator, explain: bool) -> Finding:
        estimate = estimator.estimate(average)
        finding = finding_of(estimator, posed, estimate, explain)
        if not explain:
            return finding
        finding = with_grounds(finding, estimator.problem, posed, estimate, contrast.causes, names_its_set=False)
        between = listed(
            structure(estimator.problem).variables[name].words for name in posed.causes if name not in contrast.causes
        )
        note = (
            f"Even a trial cannot show that no hidden cause joins {between} to the outcome, and this takes the "
            "model's word for it."
        )
        notes = (*finding.notes, *[note] * bool(between and estimate.used and estimate.value is not None))
        return finding.model_copy(update={"tables": parts_table(estimator, contrast), "notes": notes})

    return replace(posed, answer=answer)


def _direct(problem: Problem, question: ArrowQuestion) -> Posed:
    model = structure(problem)
    contrast = contrast_of(model, question)
    if terms := question.listed("hold"):
        held = settings_in(model, ", ".join(terms))
        variables_named(model, contrast, list(held))
        average = contrast.change({**contrast.treated, **held}, {**contrast.control, **held})
        return _posed(contrast, "controlled direct", f" if {settings_in_words(model, held)}", average)
    steps = mediators(model, contrast)
    how = f" (with {listed(model.variables[name].words for name in steps)} unchanged)" * bool(steps)
    return _posed(contrast, "natural direct", how, all_but_through(contrast, steps))


def _indirect(problem: Problem, question: ArrowQuestion) -> Posed:
    model = structure(problem)
    contrast = contrast_of(model, question)
    if between := question.chain[1:-1]:
        path = variables_named(model, contrast, [term for terms in between for term in terms])
        how = f" by way of {' then '.join(model.variables[name].words for name in path)} alone"
        return _posed(contrast, "path-specific", how, _along(model, contrast, path))
    steps = variables_named(model, contrast, question.listed("through") or ()) or mediators(model, contrast)
    how = f" through {listed(model.variables[name].words for name in steps)}" * bool(steps)
    return _posed(contrast, "natural indirect", how, only_through(contrast, steps))


def _along(model: Structure, contrast: Contrast, between: Sequence[str]) -> Average:
    """Each variable on the path feels the change only through the one before it."""
    if len(contrast.causes) > 1 or len(contrast.outcome.variables) > 1:
        raise ProblemError("a path has one cause and one outcome.")
    path = [*contrast.causes, *between, *contrast.outcome.variables]
    moved, settings = contrast.treated[path[0]], dict[str, Setting]()
    for before, name in pairwise(path):
        if before not in model.parents[name]:
            raise ProblemError(f"the model has no arrow from {before} to {name}. Name each step of the path.")
        settings = {**contrast.control, **as_under(mediators(model, contrast, [name]), contrast.control), before: moved}
        moved = Potential(name, settings)
    return contrast.change(settings, contrast.control)


DIRECT = causal_tool(
    "direct",
    {
        "direct(drug -> cured)": "The natural direct effect: mediators stay as they would be without the cause",
        "direct(drug -> cured, hold=[pressure=low])": "The controlled direct effect: a mediator is held at one state",
    },
    lambda arguments: arrow_question(arguments, ("hold",)),
    _direct,
)
INDIRECT = causal_tool(
    "indirect",
    {
        "indirect(drug -> cured, through=[pressure])": (
            "The natural indirect effect, through these mediators or else all"
        ),
        "indirect(drug -> pressure -> cured)": "The effect along one path alone",
    },
    lambda arguments: arrow_question(arguments, ("through",), is_a_path=True),
    _indirect,
)
