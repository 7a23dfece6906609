"""How near the model that was read is to the true one."""

from statistics import fmean

from advisor_evals.scorers.outlines import PAYOFF, Node, Outline, outline_of
from advisor_evals.scorers.score import Score
from causal_tools import Problem, ProblemError

_OF_STRUCTURE = ("structural_distance", "edge_precision", "edge_recall")


def score_model(true_model: Problem, problem: Problem | None) -> dict[str, Score]:
    try:
        if problem is None:
            raise ProblemError("no model was read.")
        true, read = outline_of(true_model), outline_of(problem)
    except ProblemError as error:
        return dict.fromkeys((*_OF_STRUCTURE, "input_error"), Score(value=None, reason=f"Not compared: {error}"))
    return _structure(true, read) | {"input_error": _input_error(true, read)}


def _likeness(one: Node, other: Node) -> float:
    pairs = (one.words, other.words), (one.numbers, other.numbers)
    return sum(len({*a} & {*b}) / (len({*a, *b}) or 1) for a, b in pairs) if one.role == other.role else 0


def _matched(true: Outline, read: Outline) -> dict[str, str]:
    """Read name -> true name. Likest pairs first; a tie is left unmatched, and the last of a role pair off."""
    names: dict[str, str] = {}
    while True:
        pairs = [(r, t) for r in read.nodes if r not in names for t in true.nodes if t not in names.values()]
        likeness = {
            (r, t): _likeness(read.nodes[r], true.nodes[t])
            for r, t in pairs
            if read.nodes[r].role == true.nodes[t].role
        }
        clear = [
            (r, t)
            for (r, t), score in likeness.items()
            if all(other < score for (r2, t2), other in likeness.items() if (r2 == r) != (t2 == t))
        ]
        if not clear:
            return names
        names |= dict(clear)


def _structure(true: Outline, read: Outline) -> dict[str, Score]:
    names = _matched(true, read)
    spare_roles = {node.role for name, node in true.nodes.items() if name not in names.values()}
    if unclear := [name for name, node in read.nodes.items() if name not in names and node.role in spare_roles]:
        reason = f"Not compared: {unclear} could not be matched by role, words or numbers."
        return dict.fromkeys(_OF_STRUCTURE, Score(value=None, reason=reason))
    names = {name: f"{name} (read only)" for name in read.nodes} | names | {PAYOFF: PAYOFF}
    edges = {(names[source], names[target]) for source, target in read.edges}
    found, extra, lost = edges & true.edges, sorted(edges - true.edges), sorted(true.edges - edges)
    distance = len({frozenset(edge) for edge in (*extra, *lost)})  # A reversed arrow counts once.
    reason = f"{len(found)} arrows agree. Extra: {extra}. Missing: {lost}."
    values = distance, len(found) / len(edges) if edges else None, len(found) / len(true.edges) if true.edges else None
    return {name: Score(value=value, reason=reason) for name, value in zip(_OF_STRUCTURE, values, strict=True)}


def _input_error(true: Outline, read: Outline) -> Score:
    """Each true input's relative distance from the nearest that was read, at most 1. Signs and places are not seen."""
    errors = []
    for size, is_chance in true.numbers:
        sizes = [other for other, its in read.numbers if its == is_chance]
        sizes += [1 - other for other in sizes if is_chance] + [1 - sum(sizes)] * is_chance
        errors.append((size, round(min([1.0, *(abs(size - other) / (size or 1) for other in [*sizes, 0])]), 9)))
    if not errors:
        return Score(value=None, reason="The true model has no numbers.")
    missed = [size for size, error in errors if error]
    return Score(value=fmean(error for _, error in errors), reason=f"Of {len(errors)} inputs, not read: {missed}.")
