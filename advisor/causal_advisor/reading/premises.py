"""Give each arrow and assumption of a draft the source that it has earned."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from causal_advisor.reading.quotations import Span, UserText
from causal_advisor.text.words import stems
from causal_tools import Problem
from causal_tools.language.arrows import links_in
from causal_tools.network.completion import with_model
from causal_tools.network.facts import COMPLETE, MECHANISMS, MONOTONE, RANDOMISED, Assumption, assumptions_of
from causal_tools.network.spec import Chance, Claim, Quantity
from causal_tools.network.tabulation import structure
from causal_tools.spec.inputs import Assumed, Source, Stated

BY_CHANCE = re.compile(
    r"\brandom(?!\w*(?: \w+)? (?:sampl|survey))|\bRCTs?\b|\bexperiment|\bA/?B[- ]test|split[- ]test|lotter(?:y|ies)"
    r"|\bcoin\b|\bby (?:chance|lot)\b|\bdr[ae]wn? (?:of )?(?:lots|straws|names)|\bballot|\bplacebo|out of a hat",
    re.I,
)
_DENIES = re.compile(r"(?:\b(?:not|no|non|never|without|cannot|instead of)|n['’]t)[- ](?:\w+ ){0,3}$", re.I)
_NOTHING_ELSE = re.compile(
    r"\b(?:only|sole\w*|else|complete\w*|whole|entire\w*|nothing|neither|alone|self-contained|unconfounded|exactly"
    r"|determin\w+|independent\w*|unrelated|DAG|graph|diagram|model|structure|otherwise|all (?:the|that|there|of)"
    r"|that(?:['’]s| is) (?:all|it|everything)|(?:not?|without|any)\b[^.;]{0,30}\b(?:other|further|more|hidden"
    r"|unme\w+|unobserved|common|confound\w+))\b",
    re.I,
)
_NEVER = re.compile(
    r"\b(?:never|not?|none|nobody|nothing|cannot|only|always|every\w*|any\w*|monoton\w+|at worst)\b|n['’]t\b", re.I
)
_OF_RULES = re.compile(r"\b(?:exactly|determin\w+|always|rules?|equations?|formulas?|SCM|whenever|only if)\b", re.I)
_HEDGES = re.compile(r"\b(?:tends? to|often|usually|sometimes|mostly|probably|(?:more|less) likely)\b", re.I)
_ASKS = re.compile(r"\W*(?:so\W+)?(?:do|does|did|is|are|can|could|will|would|should|which|what)\b[^,;:]*\?\s*", re.I)
# To the end of the clause. "No effect except through the dose" does state a link.
_DISOWNS = re.compile(
    r"(?:(?:no idea|(?:not|n['’]t) (?:know|sure|clear|tell|say)|unsure|unclear|wonder\w*) (?:whether|if)"
    r"|(?:do|does|did|can) ?(?:not|n['’]t) (?:\w+ly )?(?:affect|cause|influence)"
    r"|ha(?:s|ve|d) no (?:\w+ )?(?:effect|influence|bearing))\b"
    r"(?![^.;]*\b(?:except|other than|apart|unless|only|through|via|beyond|but)\b)[^,;.]*",
    re.I,
)
# What sets "age decides the dose in 80% of cases" apart from a rate that was merely seen.
_OF_INFLUENCE = re.compile(
    r"\b(?:caus|[ae]ffect|influenc|impact|depend|determin|deci[ds]|dr[io]v|lead|led\b|rais|lower|reduc|increas|boost"
    r"|cut|ma[kd]e|prevent|protect|trigger|result|respon|chang|improv|help|harm|push|produc|add|because|since|due\b"
    r"|so\b|through|via\b|tend|likel|prone|more\b|less\b|most|mainly|usually|g[ia]ve|assign|allocat|cho[os]|pick|sen[dt]"
    r"|steer|target|offer|prescrib|random|before|after|already|anyway|then\b|confound|mediat|equal|times\b|plus\b"
    r"|per\b|each\b|if\b|when)|[→←↔=]|->|<-",
    re.I,
)
_SAMPLES = re.compile(r"\b(?:records|files|database|population|census|survey\w*|poll\w*|sampl\w+)\b", re.I)
_ASSIGNS = re.compile(
    r"\b(?:assign|allocat|randomi[sz]|split|half|group|arms?\b|trial|RCT|experiment|test|g[ia]ve|get|got|receiv|offer"
    r"|sen[dt]|show|placebo|lotter|coin)",
    re.I,
)
_ONLY_HAS = re.compile(r"\bonly (?:ha(?:ve|s|d)|got|know|measured|recorded)\b|\b(?:ha(?:ve|d)|got) only\b", re.I)
_GRANTS = re.compile(r"\b(?:given|since|if|assuming|because|as|though|when)\b", re.I)
_WORD = re.compile(r"[^\W\d]\w*|<?-+>|<-+|[→←↔=]")
_OF_COLUMNS = re.compile(
    r"confound|covariat|control(?:s\b|l\w+ for| for| variables)|baseline|background|pre-?treatment|beforehand"
    r"|characteristics|demographic|adjust|(?:other|remaining|all the) (?:columns|variables)",
    re.I,
)
_FEWEST_WORDS = 3
_SAYS_NOTHING = stems("yes no not true false other none")


@dataclass
class Premises:
    problem: Problem
    faults: list[str] = field(default_factory=list)
    doubts: list[str] = field(default_factory=list)


def sourced(problem: Problem, text: UserText, earlier: Problem | None) -> Premises:
    """A guess stays for the tools to stress, unless it would narrow an answer by itself. Those are removed."""
    premises = Premises(problem)
    before = structure(earlier).links if earlier else {}
    arrows: list[Claim] = []
    for claim in problem.model.arrows:
        spans = [span for span in _quoted(claim, text, premises.faults) if _asserts_a_link(text, span)]
        sources = {
            link: _earned(
                claim,
                any(_is_about(problem, (link.source, link.target), text, span) for span in spans),
                before.get(link.in_order()),
            )
            for link in links_in(claim.says)
        }
        if len(distinct := set(sources.values())) == 1:
            arrows.append(Claim(says=claim.says, source=distinct.pop()))
        else:
            arrows += [Claim(says=str(link), source=source) for link, source in sources.items()]
    premises.problem = with_model(
        problem, arrows=tuple(arrows), assumptions=_assumptions(problem, text, earlier, premises.faults)
    )
    return premises


def _assumptions(problem: Problem, text: UserText, earlier: Problem | None, faults: list[str]) -> tuple[Claim, ...]:
    before = {meaning_of(said): said.claim for said in assumptions_of(earlier)} if earlier else {}
    if earlier and not rules_of(problem).items() <= rules_of(earlier).items():
        before.pop((MECHANISMS, (), None), None)  # It vouched for other rules.
    claims: dict[object, Claim] = {}
    for said in assumptions_of(problem):
        is_stated = any(_states(said, problem, text, span) for span in _quoted(said.claim, text, faults))
        claim = Claim(says=said.claim.says, source=_earned(said.claim, is_stated, before.get(meaning_of(said))))
        if not claim.is_a_guess:
            claims[meaning_of(said)] = claim
    if has_open_structure(problem):
        whole = before.get((COMPLETE, (), None)) if earlier and _same_variables(problem, earlier) else None
        claims.setdefault((COMPLETE, (), None), whole or Claim(says=COMPLETE, source=Assumed()))
    elif any(said.kind == COMPLETE for said in assumptions_of(problem)):
        claims.setdefault((COMPLETE, (), None), Claim(says=COMPLETE, source=Assumed()))
    return tuple(claims.values())


def meaning_of(said: Assumption) -> object:
    return said.kind, said.variables, said.never


def _same_variables(one: Problem, other: Problem) -> bool:
    return structure(one).variables.keys() == structure(other).variables.keys()


def has_open_structure(problem: Problem) -> bool:
    model = problem.model
    return bool(model.arrows or model.facts or any(getattr(variable, "hidden", False) for variable in model.variables))


def rules_of(problem: Problem) -> dict[str, object]:
    """The rules and equations that fix a variable from others."""
    model = structure(problem)
    return {
        name: (variable.states[0].name, variable.holds_if) if isinstance(variable, Chance) else variable.value
        for name, variable in model.variables.items()
        if not problem.data  # There, a formula only recodes columns.
        if (isinstance(variable, Chance) and variable.holds_if)
        or (isinstance(variable, Quantity) and variable.value and model.parents[name])
    }


def _earned(claim: Claim, is_stated: bool, before: Claim | None) -> Source:
    if is_stated and isinstance(claim.source, Stated):
        return Stated(quote=claim.source.quote)
    return before.source if before else Assumed()


def _quoted(claim: Claim, text: UserText, faults: list[str]) -> list[Span]:
    """Where its quotation stands, in prose that asserts something."""
    if not isinstance(claim.source, Stated):
        return []
    quote = claim.source.quote
    mend = "Copy the whole clause that says so, exactly, or give the source 'assumed'."
    if not (spans := text.spans_of(quote)):
        faults.append(f"the claim {claim.says!r}: the words {quote!r} are not in the user's text. {mend}")
        return []
    if len(_WORD.findall(quote)) < _FEWEST_WORDS:
        faults.append(f"the claim {claim.says!r}: {quote!r} is too little to state it. {mend}")
        return []
    return [span for span in spans if not (_is_in_figures(text, span) or _only_asks(text, span))]


def _is_in_figures(text: UserText, span: Span) -> bool:
    tables = [(table.start, table.end) for table in text.tables if table.start <= span[0] < table.end]
    return bool(text.quantities_in(tables))


def _only_asks(text: UserText, span: Span) -> bool:
    """ "Does tea cause gout?" states no arrow."""
    sentence = text.text[slice(*text.sentences_around(span))]
    return bool(_ASKS.fullmatch(sentence)) and not _GRANTS.search(sentence)


def _asserts_a_link(text: UserText, span: Span) -> bool:
    """A denial, a doubt and a bare rate all name the variables, and none says that one affects another."""
    start, end = text.sentences_around(span)
    for disowned in _DISOWNS.finditer(text.text, start, end):
        rest = text.text[span[0] : disowned.start()] + " " + text.text[disowned.end() : span[1]]
        is_quoted = disowned.start() < span[1] and span[0] < disowned.end()
        if is_quoted and not _OF_INFLUENCE.search(rest):
            return False
    has_figures = any(not quantity.is_incidental for quantity in text.quantities_in([(start, end)]))
    return not has_figures or bool(_OF_INFLUENCE.search(text.text, start, end))


def _states(said: Assumption, problem: Problem, text: UserText, span: Span) -> bool:
    sentence = text.text[slice(*text.sentences_around(span))]
    if said.kind == RANDOMISED:
        only_samples = _SAMPLES.search(sentence) and not _ASSIGNS.search(sentence)
        # A lottery for the invitation leaves it to people whether they come.
        causes = [cause for name in said.variables for cause in structure(problem).parents[name]]
        is_of_a_cause = mentions(sentence, problem, causes) and not mentions(sentence, problem, said.variables)
        return affirms(BY_CHANCE, sentence) and not (only_samples or is_of_a_cause)
    if said.kind == MONOTONE:
        return bool(_NEVER.search(sentence)) and (
            _is_about(problem, said.variables, text, span) or bool(re.search("monoton|defier", sentence, re.I))
        )
    if said.kind == MECHANISMS:
        is_about = _is_about(problem, structure(problem).variables, text, span)
        return bool(_OF_RULES.search(sentence)) or (is_about and not _HEDGES.search(text.text, *span))
    return bool(_NOTHING_ELSE.search(_ONLY_HAS.sub("", sentence)))


def affirms(words: re.Pattern[str], text: str) -> bool:
    return any(not _DENIES.search(text, max(match.start() - 60, 0), match.start()) for match in words.finditer(text))


def _is_about(problem: Problem, names: Iterable[str], text: UserText, span: Span) -> bool:
    words = text.text[slice(*text.sentences_around(span, before=1))]
    # A table's columns are often spoken of together, and their names are often codes.
    return mentions(words, problem, names) or bool(problem.data and _OF_COLUMNS.search(words))


def mentions(words: str, problem: Problem, names: Iterable[str]) -> bool:
    """Whether the words share anything with the name, label or states of one of these variables."""
    model = structure(problem)
    own = [word for name in names for word in (name, model.variables[name].words, *model.states.get(name, ()))]
    said = stems(words) | set(re.findall(r"\b[a-z]\b", words.casefold()))  # A variable may be called A.
    return any(
        one[:4] == other[:4]  # As "smoker" and "smoking" do.
        for one in frozenset().union(*map(stems, own)) - _SAYS_NOTHING
        for other in said
    )
