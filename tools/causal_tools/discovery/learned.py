"""A learned graph as a finding."""

from collections.abc import Sequence

from causal_tools.discovery.constraints import Constraints
from causal_tools.discovery.ensemble import STABLE, Edge, Ensemble, resampling
from causal_tools.discovery.evidence import Evidence
from causal_tools.discovery.fci import Readings, fci
from causal_tools.discovery.greedy import ges
from causal_tools.discovery.sample import Sample
from causal_tools.spec.findings import Arrow, Column, Facts, Figure, Finding, Graph, Guarantee, Node, Table
from causal_tools.spec.inputs import PROBABILITY
from causal_tools.wording import listed

NO_HIDDEN_CAUSES = (
    "This assumes that nothing outside these columns drives two of them, and that no causes run in a loop."
)
_MOST_NAMED = 6
_STABILITY = Column(label="Found in resamples", unit=PROBABILITY)


def graph_finding(
    sample: Sample, words: Sequence[str], constraints: Constraints, ensemble: Ensemble, edges: Sequence[Edge]
) -> Finding:
    def text(edge: Edge) -> str:
        return f"{words[edge.source]} {'→' if edge.is_directed else '—'} {words[edge.target]}"

    def standing(edge: Edge) -> str:
        if (sample.names[edge.source], sample.names[edge.target]) in constraints.required:
            return "Required"
        return (
            "Left out"
            if not edge.is_kept
            else "Firm"
            if edge.is_firm
            else "Tentative"
            if edge.is_directed
            else "Direction unknown"
        )

    kept = [edge for edge in edges if edge.is_kept]
    openings = {
        "Required": "As you required",
        "Firm": "Every method agrees on",
        "Tentative": "Less sure",
        "Direction unknown": "Linked, but the table does not show which way",
    }
    groups = {opening: [text(edge) for edge in kept if standing(edge) == kind] for kind, opening in openings.items()}
    arrows = [
        Arrow(source=sample.names[e.source], target=sample.names[e.target], is_a_guess=not e.is_firm) for e in kept
    ]
    arrows += [
        Arrow(source=sample.names[e.target], target=sample.names[e.source], is_a_guess=True)
        for e in kept
        if not e.is_directed
    ]
    columns = (
        Column(label="Link"),
        Column(label="Standing"),
        Column(label="Found by"),
        Column(label="Agreement", unit=PROBABILITY),
        _STABILITY,
        Column(label="This way in resamples", unit=PROBABILITY),
    )
    rows = tuple(
        (
            text(e),
            standing(e),
            ", ".join(e.found_by),
            len(e.found_by) / len(ensemble.graphs),
            e.stability,
            e.pointing if e.is_directed else None,
        )
        for e in sorted(edges, key=lambda edge: not edge.is_kept)
    )
    method = (
        f"an ensemble of {listed(ensemble.graphs)}, each rerun on {len(ensemble.resamples['PC'])} random halves "
        "of the rows"
    )
    finding = _finding(
        sample,
        words,
        constraints,
        groups,
        arrows,
        Table(title="Links", columns=columns, rows=rows),
        method,
        NO_HIDDEN_CAUSES,
    )
    return finding.model_copy(update={"notes": (*finding.notes, *ensemble.notes)})


def hidden_finding(sample: Sample, words: Sequence[str], constraints: Constraints, seed: int) -> Finding:
    knowledge, evidence = constraints.over(sample.names), Evidence(sample.blocks, sample.worth)
    links, second = fci(evidence, knowledge), ges(evidence, knowledge)
    runs = [fci(part, knowledge) for _, part in resampling(sample, evidence.work, seed)]
    groups: dict[str, list[str]] = {
        "Likely causes": [],
        "Best explained by a hidden common cause": [],
        "May be a hidden common cause": [],
    }
    rows, arrows = [], []
    for (a, b), found in links.items():
        again = [run[a, b] for run in runs if (a, b) in run]
        readings, stability = found.widened(again), len(again) / len(runs)
        # A definite cause rests on a chain of tests, so a search of another kind must find it too.
        if not readings.hidden and not (second.has_arrow(a, b) if readings.forward else second.has_arrow(b, a)):
            forward, backward = (knowledge.permits(knowledge.required, *way) for way in ((a, b), (b, a)))
            readings = Readings(forward, backward, hidden=True)
        is_required = bool(knowledge.required[b] >> a & 1 or knowledge.required[a] >> b & 1)
        if readings.backward and not readings.forward:
            a, b, readings = b, a, Readings(forward=True, backward=False, hidden=readings.hidden)
        sign = "—" if readings.backward else "↔" if not readings.forward else "→"
        text = f"{words[a]} {sign} {words[b]}"
        list(groups.values())[readings.hidden * (1 + readings.forward)].append(text)
        ways = [f"{words[a]} causes {words[b]}"] * readings.forward + [
            f"{words[b]} causes {words[a]}"
        ] * readings.backward
        rows.append((text, listed([*ways, *["a hidden cause drives both"] * readings.hidden], "or"), stability))
        kinds = (
            [(a, b, False)] * readings.forward + [(b, a, False)] * readings.backward + [(a, b, True)] * readings.hidden
        )
        is_a_guess = not is_required and (len(kinds) > 1 or stability < STABLE)
        arrows += [
            Arrow(source=sample.names[s], target=sample.names[t], is_hidden_cause=hidden, is_a_guess=is_a_guess)
            for s, t, hidden in kinds
        ]
    columns = (
        Column(label="Link"),
        Column(label="What could explain it"),
        _STABILITY,
    )
    method = f"FCI, rerun on {len(runs)} random halves of the rows"
    assumption = (
        "Take these as leads: a weak link that was missed can mislead this search. A cause may act through others, "
        "and may share a hidden cause with its effect too."
    )
    return _finding(
        sample,
        words,
        constraints,
        groups,
        arrows,
        Table(title="Links", columns=columns, rows=tuple(rows)),
        method,
        assumption,
    )


def _finding(
    sample: Sample,
    words: Sequence[str],
    constraints: Constraints,
    groups: dict[str, list[str]],
    arrows: Sequence[Arrow],
    table: Table,
    method: str,
    assumption: str,
) -> Finding:
    count = sum(map(len, groups.values()))
    lines = [f"{opening}: {listed(texts, most=_MOST_NAMED)}." for opening, texts in groups.items() if texts]
    figures = {"links": count, "columns": len(words)}
    figures |= {
        f"further links: {opening.lower()}": len(texts) - _MOST_NAMED + 1
        for opening, texts in groups.items()
        if len(texts) > _MOST_NAMED
    }
    nodes = tuple(Node(name=name, label=label, role="chance") for name, label in zip(sample.names, words, strict=True))
    is_two_way = len({frozenset((a.source, a.target)) for a in arrows}) < len(arrows)
    title = (
        "Links learned from the table" + ". Where two columns have several arrows, any one may be right" * is_two_way
    )
    given = f" Taken as given: {constraints}." * bool(str(constraints))
    return Finding(
        headline=(
            f"The table suggests {count or 'no'} direct link{'s' * (count != 1)} among {len(words)} columns.",
            *lines,
            assumption,
        ),
        notes=(*[f"Columns left out: {listed(sample.left_out, most=30)}."] * bool(sample.left_out), *sample.notes),
        figures=tuple(Figure(label=label, value=value) for label, value in figures.items()),
        tables=(table,) * bool(table.rows),
        charts=(Graph(title=title, nodes=nodes, arrows=tuple(arrows)),),
        guarantee=Guarantee(method="estimate", draws=sample.size, gap=None),
        facts=Facts(
            causal_model=f"{' '.join(lines) or 'No links.'}{given} {assumption}",
            method=f"Estimate from {sample.size:,} rows, by {method}.",
            basis=f"Learned from your table, by {method}. No experiment has tested it.",
            uncertainty="Each link is listed with how often resamples found it. That is no chance of its being true.",
            guarantee="None. The searches look for straight-line links, and can miss weak or curved ones.",
            scope=(
                f"Holds for these columns only: {listed(words, most=30)}. A link may run through something that "
                "is not among them."
            ),
        ),
    )
