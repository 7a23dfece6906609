"""What is asked about cause and effect, and the query that answers it."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field

from causal_advisor.reading.builtin.causal.framing import has_a_cue
from causal_advisor.reading.builtin.causal.names import LIST, PEOPLE, YES_NO, Cast, key, polarity, refers_to
from causal_advisor.reading.builtin.causal.statements import HOLD
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_tools.language.formula import name_in_formula
from causal_tools.wording import listed, quoted

_SIGN = r"(?:,? \(?(?:as )?(?P<a>[\w -]+?) (?:minus|vs|versus|compared (?:with|to)) (?P<b>[\w -]+?)\)?)?"
_ALL = rf"(?:everyone|everybody|(?:all|every)(?: of)?(?: the| our)? (?:[0-9,]+ \w+|(?P<who>{PEOPLE})))"
_IF_ALL = rf"if {_ALL} (?:had |were |was )?(?:got|received|given|had|used|took)"
_EFFECT = (
    r"(?:it|that|this|(?:the |its )?(?:(?:total|causal|true|real|overall|average|treatment|adjusted|population-wide) )*"
    r"(?:effect|impact)(?: of (?P<x>.+?)(?: (?:vs|versus|rather than|compared (?:with|to)) (?P<other>.+?))?)?"
    rf"(?: on (?P<y>.+?))?(?: (?:across|over|for) (?:everyone|all [0-9,]+ {PEOPLE}))?)"
)
_I = r"(?:i|we|you|one)"
_GET = r"(?:identify|estimate|get|recover|measure|find|work out|learn|know|compute|calculate)"
_FROM = (
    r"(?:,? (?:from|with|using|in) (?:(?:the|this|these|our|my|observational|observed) )*(?P<source>\w+ )?"
    r"(?:data|survey|logs|records|regression|model|analysis)(?: alone)?)?"
)
_SO_AS = rf"(?:(?:in order |if {_I} want )?to {_GET}|if {_I} want|for|of|(?:when|in) (?:estimating|measuring|studying))"
_AIM = rf"(?:,? {_SO_AS} {_EFFECT})?{_FROM}"
_WHAT_IS = r"(?:what (?:is|are|would be)|give(?: me)?|find|tell me|list|name|estimate|compute|calculate)"
_LEAST = r"(?:(?:minimal|minimum|smallest|valid|sufficient|back-?door) )"
_WANTS = (
    rf"(?:(?:{_I}|(?:an?|the|our|my) \w+) (?:wants?|needs?|would like|(?:am|are|is) (?:interested in|after|trying)))"
)
_RATE = (
    r"what (?:would|will|is(?= its| .* it$))(?: be)? (?:the |its )?(?P<y>[\w -]+?)(?: be)?|what "
    r"(?P<y2>[\w -]+?) (?:should|can|would) we expect"
)
_THINGS = r"(?:variables?|things|covariates|ones)"
_GIVEN = rf"(?:,? (?:given|conditional on|once {_I} know|(?:after )?{HOLD}) (?P<z>.+))?"
_APART = r"(?:conditionally |marginally )?(?:independent|d-separated)"
_NOUN = r"which(?: one| of (?:them|the two)| (?P<x>[\w -]+?))??"
_EITHER = r"(?: overall)?(?: for (?P<y>[\w -]+?))?(?:[,:] (?P<a>.+) or (?P<b>.+))?"
_FORMS = (
    ("identify", rf"(?:is|can|could) {_EFFECT} (?:be )?(?:point-)?(?:identifi(?:ed|able)|estim(?:ated|able)){_FROM}"),
    ("identify", rf"(?:(?:how )?(?:can|could) {_I}|how do {_I}|is it possible to) {_GET} {_EFFECT}{_FROM}"),
    ("adjust", rf"(?:what|which)(?: {_THINGS})? (?:(?:should|do|must) {_I} )?(?:(?:need |have )?to )?{HOLD}{_AIM}"),
    (
        "adjust",
        rf"(?:(?:{_WHAT_IS}|(?:which|what) {_THINGS} (?:form|make up)|which is) (?:the|an?)|which|what) {_LEAST}*"
        rf"(?:adjustment set|(?<=(?:mal|est) )set|set(?: of (?:measured |observed )?{_THINGS})?(?: that)? "
        rf"(?:(?:to|{_I} (?:must|should|need to|have to)|(?:must|should|do) {_I}(?: need to)?) {HOLD}"
        rf"|(?:removes|blocks) (?:the |all )*(?:confounding|back-?door paths))){_AIM}",
    ),
    ("adjust", rf"(?:what|which)(?: {_THINGS})? (?:should|must|needs? to) be (?:adjusted|controlled) for{_AIM}"),
    ("include", rf"(?:should {_I}|do {_I} (?:need|have) to) {HOLD} (?!any)(?P<z>.+?){_AIM}"),
    (
        "suffices",
        rf"(?:is it (?:enough|sufficient|valid|ok|okay|safe|right|correct|fine) to|can {_I}) {HOLD} (?P<z>.+?){_AIM}",
    ),
    ("suffices", rf"is (?:{HOLD} )?(?P<z>.+?)(?: alone)? (?:enough|sufficient|a valid adjustment set){_AIM}"),
    (
        "suffices",
        rf"(?:does|would|will) {HOLD} (?P<z>.+?)(?: alone)? (?:identify|recover|give"
        rf"(?: (?:us|me))?(?: an? (?:unbiased|valid) estimate of)?) {_EFFECT}",
    ),
    ("suffices", rf"(?:does|would|will) {HOLD} (?P<z>.+?)(?: alone)? (?:suffice|be (?:enough|valid)){_AIM}"),
    ("independent", rf"are (?P<a>.+?) and (?P<b>.+?) {_APART}(?: of each other)?{_GIVEN}"),
    ("independent", rf"is (?P<a>.+?) {_APART} (?:of|from) (?P<b>.+?){_GIVEN}"),
    ("instruments", rf"(?:{_WHAT_IS} the|(?:is|are) there(?: an?| any)?) instrument(?:al variable)?s?{_AIM}"),
    ("effect", rf"(?:{_WHAT_IS}|how (?:big|large) is) (?!(?:it|that|this)$){_EFFECT}{_SIGN}"),
    ("rate", rf"(?:{_RATE}) (?:with|under|{_IF_ALL}) (?P<a>[\w -]+)"),
    ("rate", rf"{_IF_ALL} (?P<a>[\w -]+), (?:{_RATE})"),
    (
        "effect",
        rf"{_WHAT_IS} the (?:adjusted|causal|true) (?:risk )?difference(?: in (?P<y>[\w -]+?))?(?=,| \(){_SIGN}",
    ),
    ("effect", rf"(?:by )?how much does (?P<x>.+?) (?:affect|change|raise|increase) (?P<y>.+?){_SIGN}"),
    ("causes", r"(?:does|do) (?P<x>.+?) (?:really |actually )?(?:cause|affect|influence|have an effect on) (?P<y>.+)"),
    ("raises", r"(?:does|do|did) (?P<x>.+?) (?:really |actually )?(?:raise|increase|boost) (?P<y>.+)"),
    ("lowers", r"(?:does|do|did) (?P<x>.+?) (?:really |actually )?(?:reduce|lower|decrease|prevent) (?P<y>.+)"),
    ("helps", r"(?:does|do|did) (?P<x>.+?) (?:really |actually )?(?:help|work|improve (?P<y>.+))"),
    ("helps", r"is (?P<x>.+?) (?:really |actually )?(?:better|more effective) than (?P<other>.+?)"),
    ("choose", rf"{_NOUN} (?:is|works) (?:really |actually |the )*(?:better|best|(?:more|most) effective){_EITHER}"),
    ("choose", rf"{_NOUN} should {_I} (?:choose|use|pick|prefer|recommend|run|adopt|keep|go with){_EITHER}"),
    (
        "choose",
        rf"{_NOUN} (?:really |actually )?(?:gives|produces|leads to|causes) (?:the |an? )?(?:(?P<up>higher"
        r"|highest|more)"
        r"|(?P<down>lower|lowest|fewer)) (?P<y>[\w -]+?)(?:[,:] (?P<a>.+) or (?P<b>.+))?",
    ),
    ("target", rf"(?:{_WANTS}|(?:the |our |my )?(?:target|goal|aim)(?::| is))(?: to {_GET})? {_EFFECT}{_FROM}"),
    ("target", rf"(?:to {_GET}|for|when estimating) (?=.* on ){_EFFECT}"),
)
OPENING = re.compile(
    r"^(?:(?:so|and|then|now|also|please|if so|question|overall|(?:without|with no) (?:any )?(?:further"
    r"|other) assumptions"
    r"|(?:given|from|under) (?:this|these|that)(?: graph| diagram| dag| counts| numbers| assumptions)?(?=,))[,:]? )+"
    r"|,? please$|(?<=the )(?:correct|best|right) estimate of the ",
    re.IGNORECASE,
)
_BASELINE = re.compile(r"(?:non?e?|(?:did )?not|without|placebo|control|usual|un\w+ed|false|absent|off)\b", re.I)


@dataclass(frozen=True)
class Ask:
    """`words` has the cause as x, the outcome as y, what is held fixed as z, and two things compared as a and b."""

    kind: str
    words: Mapping[str, str]


@dataclass
class Scene:
    """What a question leaves unsaid is taken from here."""

    cast: Cast
    cause: str | None = None
    outcome: str | None = None
    has_numbers: bool = False
    wanted: dict[tuple[str, str], int] = field(default_factory=dict)  # 1 for a state said to be good, -1 for bad.
    chosen_for: tuple[str, str] | None = None  # The outcome and event of a choice that has been asked for.
    to_include: set[str] = field(default_factory=set)  # Queries that ask whether a set belongs, not if it is enough.


def ask_in(clause: str) -> Ask | None:
    clause = OPENING.sub("", clause.strip(" ,.?!"))
    clause = re.sub(r"\bthe ([\w-]+)'s ((?:total |causal |true )*effect)", r"the \2 of \1", clause)
    for kind, form in _FORMS:
        if match := re.fullmatch(form, clause, re.IGNORECASE):
            words = {role.rstrip("2"): said for role, said in match.groupdict().items() if said}
            if has_a_cue(words.pop("source", "")):
                return None
            return Ask(kind, {role: said for role, said in words.items() if (role, said) != ("x", "it")})
    return None


def queries_for(ask: Ask, scene: Scene) -> list[str]:
    words, cast, kind = ask.words, scene.cast, ask.kind
    held = ", ".join(_whole(item, cast) for item in re.split(LIST, words["z"].strip("{}[]"))) if "z" in words else ""
    if kind == "independent":
        return [f"independent({_whole(words['a'], cast)}, {_whole(words['b'], cast)}{' | ' * bool(held)}{held})"]
    (cause, option), (outcome, event) = (
        cast.find(words[role]) if role in words else (known, None)
        for role, known in (("x", scene.cause), ("y", scene.outcome))
    )
    if cause is None or outcome is None or cause == outcome:
        raise Unclear("Which effect is this about? Say it like this: “I want the effect of A on B”.")
    scene.cause, scene.outcome = cause, outcome
    x, y = name_in_formula(cause), name_in_formula(outcome)
    if cast.mentioned(words.get("who", "")):
        raise Unclear(f"Does {quoted(words['who'])} mean every case, or one group? I can answer for every case.")
    if kind == "target":
        return []
    if kind == "include":  # One of two confounders is not enough, and should be adjusted for all the same.
        scene.to_include.add(f"adjust({x} -> {y}, by=[{held}])")
    if kind in ("include", "suffices"):
        return [f"adjust({x} -> {y}, by=[{held}])"]
    if kind in ("identify", "adjust", "instruments") or (kind == "causes" and not scene.has_numbers):
        return [f"{kind}({x} -> {y})"]
    for role, name in (("x", cause if cast.states[cause] == YES_NO else None), ("y", event or outcome)):
        # Part of a name may mean its opposite, as "pain" does of "pain free".
        if name and role in words and not (cast.exactly(words[role]) or refers_to(name, words[role])):
            raise Unclear(f"Does {quoted(words[role])} mean {quoted(name)}? If so, please ask with that name.")
    event = event or _affirmed(outcome, cast)
    goal = ("up" in words) - ("down" in words) or (_goal(outcome, event, scene) if kind in ("choose", "helps") else 1)
    if kind == "rate" and words["a"].casefold() in ("it", "that", "that one"):
        if scene.chosen_for != (outcome, event):
            raise Unclear(f"Which of {listed(map(quoted, cast.states[cause]), 'or')} is {quoted(words['a'])}?")
        return []  # The choice comes with its rate.
    result, compared = f"{y}={name_in_formula(event)}", [_state(words[r], cause, cast) for r in "ab" if r in words]
    if kind == "choose":
        if option or len(compared) not in (0, len(cast.states[cause])):
            raise Unclear(f"Shall I compare all of {listed(map(quoted, cast.states[cause]))}? Ask “which is best?”.")
        scene.chosen_for = outcome, event
        return [f"choose({x} -> {result}{', goal=minimise' * (goal < 0)})"]
    if kind == "rate":
        return [f"P({result} | do({x}={name_in_formula(compared[0])}))"]
    first = compared[0] if compared else option or _affirmed(cause, cast, may_be_first=kind in ("effect", "causes"))
    others = compared[1:] or [state for state in cast.states[cause] if state != first]
    others = [_state(words["other"], cause, cast)] if "other" in words else others
    if len(others) != 1 or others == [first]:
        raise Unclear(f"Compared with what? Ask for “the effect of {first} vs {others[-1]} on {outcome}”.")
    contrast = f"{x}={name_in_formula(first)} vs {name_in_formula(others[0])}"
    verdict = {"raises": " > 0", "lowers": " < 0", "helps": " > 0" if goal > 0 else " < 0"}.get(kind, "")
    return [f"effect({contrast} -> {result}){verdict}"]


def _whole(phrase: str, cast: Cast) -> str:
    name, state = cast.find(phrase)
    if state and key(state) == key(phrase):
        raise Unclear(f"I can answer that for a variable as a whole. Do you mean {quoted(name)}?")
    return name_in_formula(name)


def _state(phrase: str, variable: str, cast: Cast) -> str:
    states = cast.states[variable]
    found = [state for _, state in Cast({variable: states}).matches(phrase) if state]
    if states == YES_NO and not found:
        found = ["yes"] * (key(phrase) == key(variable)) + ["no"] * (key(phrase) == key(variable) | {"not"})
    if len(found) != 1:
        raise Unclear(f"Which of {listed(map(quoted, states), 'or')} is {quoted(phrase)}?")
    return found[0]


def _affirmed(variable: str, cast: Cast, *, may_be_first: bool = False) -> str:
    """The state that a variable's bare name stands for: "yes", the drug and not the placebo, or the good outcome."""
    states = cast.states[variable]
    named = [state for state in states if not _BASELINE.match(state)]
    named = [state for state in named if key(state) == key(variable)] or named
    if len(named) > 1 and not polarity(variable) and key(variable) <= key("outcome result status"):
        named = [state for state in states if polarity(state) > 0] or named
    if len(states) == 2 and (len(named) == 1 or may_be_first):
        return (named or states)[0]
    raise Unclear(f"Which do you mean by {quoted(variable)}: {listed(map(quoted, states), 'or')}? Ask with that word.")


def _goal(outcome: str, event: str, scene: Scene) -> int:
    said = [sign if state == event else -sign for (name, state), sign in scene.wanted.items() if name == outcome]
    words = outcome if event.casefold() in ("yes", "true") else event
    if goal := said[0] if said else polarity(words):
        return goal
    raise Unclear(f"Is {quoted(words)} good or bad? Say “{words} is good” or “{words} is bad”.")
