"""What a sentence says of the causes. It is read whole or not at all: Unclear is raised for any word left over."""

import re
from dataclasses import dataclass
from itertools import product

from causal_advisor.reading.builtin.causal.names import ACTOR, LIST, PEOPLE, name_in
from causal_advisor.reading.builtin.grammar.ledger import Unclear

ARROW = re.compile(r"\s*(<[-–—=]+>|[-–—=]+>|<[-–—]+|[→←↔⟶⇒])\s*")

_STORE = r"(?:data(?: ?set|base)?|warehouse|logs|records|survey|registry)"
_SEEN = rf"(?:measured|observed|recorded|logged|tracked|collected|observable|available|in (?:the|our|my) {_STORE})"
_SEE = r"(?:measured?|observed?|record(?:ed)?|see|log|track|collect(?:ed)?|have data (?:on|for))"
_UNSEEN = rf"(?:hidden|latent|unknown|un{_SEEN}|(?:not|never) (?:be )?{_SEEN})"
RANDOM = r"(?:randomi[sz]ed|randomly (?:assigned|allocated)|(?:assigned|allocated|given) (?:at random|randomly))"
_BE = r"(?:is|are|was|were)"
_ACTS = (
    r"(?:(?:cause|affect|influence|drive|determine|impact|raise|increase|reduce|decrease|lower|improve|boost|prevent"
    r"|change|worsen|trigger|shape|bump|nudge|lift|alter|encourage|discourage|promote|hurt|harm|govern)s?(?: up| down)?"
    r"|(?:lead|contribute)s? to|feeds? into|acts? on|push(?:es)? (?:up|down))"
)
_SOFTLY = (
    r"(?:(?:also|both|each|directly|in turn|may|might|can|could|strongly|partly|itself|then|(?:is|are) "
    r"(?:thought|known|believed|assumed) to) )*"
)
_NOTED_AS = r"(?:graded|scored|measured|recorded|assessed|fixed|set|known|determined|taken)"
_AT_FIRST = r"(?:beforehand|first|at (?:baseline|the start|sign-?up|enrol?lment)|(?:on|at) (?:admission|arrival|entry))"
_VERBS = {
    "spares": rf"(?:(?:does|do) not|cannot) (?:directly )?{_ACTS}|ha(?:s|ve) no (?:direct )?effect on",
    "causes": rf"{_ACTS}|ha(?:s|ve) an? (?:direct |causal )?(?:effect|influence|impact) on"
    rf"|{_BE} (?:an? )?(?:common |direct )?causes? of",
    "direct": r"ha(?:s|ve) a direct effect",
    "follows": rf"depends? on|{_BE} {_SOFTLY}(?:caused|affected|influenced|driven|determined) by",
    "hidden": rf"(?:{_BE} (?:both |all |also )?|can(?=not) ?|(?<=\w )(?=un{_SEEN}$)){_UNSEEN}",
    "before": rf"(?:{_BE} {_NOTED_AS}|c[ao]mes?) (?:before(?= )|prior to|{_AT_FIRST})|pre(?:date|cede)s?",
    "after": rf"{_BE} {_NOTED_AS} (?:after(?:wards)?|later|at the (?:very )?end)",
    "measured": rf"{_BE} (?:both |all |also )?{_SEEN}",
    "randomised": rf"{_BE} {RANDOM}",
    "sole": rf"{_BE} the (?:only|sole) (?:confounder|common cause)s?",
    "only": rf"{_BE} the only (?:thing|factor|variable) (?:affecting|influencing|driving|that {_ACTS})(?= both )",
    "confounder": rf"{_BE} (?:a confounder|confounders)",
    "mediator": rf"{_BE} (?:a mediator|mediators)",
    "collider": rf"{_BE} a collider",
    "treatment": rf"{_BE} the (?:treatment|cause|exposure|option)s?",
    "outcome": r"is the outcome",
    "good": rf"{_BE} (?:good|the good outcome)",
    "bad": rf"{_BE} (?:bad|the bad outcome)",
}
_VERB = re.compile(
    rf"\b(?<!the ){_SOFTLY}(?:{'|'.join(f'(?P<{kind}>{verb})' for kind, verb in _VERBS.items())})\b", re.I
)
_TIES = r"(?:links|arrows|edges|connections|relationships|causes|confound\w+|common causes?)"
_WE = r"(?:we|i) "
_GRAPH = r"(?:(?:the|our|my|this) )?(?:causal )?(?:dag|graph|diagram|model|structure)"
HOLD = r"(?:(?:adjust|control)(?:ling|ing)? for|(?:condition|stratify)(?:ing)? (?:on|by))"
# Sentences of a fixed form. A group holds a list of names.
_FORMS = (
    ("complete", rf"nothing else (?:is going on|matters|{_ACTS} (?:both|them)(?: of them)?)"),
    ("complete", rf"nothing else {_ACTS} both ([\w ]+ and [\w ]+)"),
    ("complete", r"there is nothing else(?: going on)?|that is (?:all|everything)"),
    ("complete", rf"(?:(?:here|this) is )?{_GRAPH}(?:(?: is|,) complete| \(complete\))|it is complete"),
    ("complete", rf"(?:{_WE}have )?(?:only )?these {_TIES}(?: and no others| only)"),
    ("complete", rf"(?:there {_BE} )?no (?:(?:other|further|causal|{_UNSEEN}) )+{_TIES}(?: or (?:hidden )?{_TIES})?"),
    ("complete", rf"(?:(?:this|that|here) is )?(?:the |our |my |an? )?(?:complete|whole|full) {_GRAPH}"),
    ("complete", rf"(?:there {_BE} )?no others|that is (?:it|the whole (?:story|picture))|nothing else(?: is linked)?"),
    ("complete", rf"nothing (?:else )?(?:is )?(?:omitted|left out)|(?:these|those) are (?:all the|the only) {_TIES}"),
    (
        "rest",
        rf"(?:everything|all|the rest|the others)(?: of \w+| (?:other |the )?variables| (?!not|never)\w+)?"
        rf"(?: {_BE})? {_SEEN}",
    ),
    ("rest", rf"{_WE}(?:can )?{_SEE} (?:everything(?: else)?|all of (?:them|these|those))"),
    ("measured", rf"(?:{_SEEN} variables|the variables we {_SEE}) are (.+)"),
    (
        "aside",
        rf"{_WE}(?:will|do) not (?:want to )?assume (?:(?:linearity|monotonicity|constant effects)(?:,? or |, )?)+",
    ),
    ("aside", rf"(?:every|all) {PEOPLE} (?:{_BE} )?followed up|(?:there {_BE} )?no (?:drop-?outs|missing data)"),
    ("hidden", rf"(?:everything|all)(?: variables)? (?:except|but|apart from) (.+) {_BE} {_SEEN}"),
    ("hidden", rf"(?:{_UNSEEN}(?: variables?)?:|{_WE}(?:cannot|(?:do|did|could) not) {_SEE}) (.+)"),
    (
        "hidden",
        rf"(?:{_WE}{_SEE} everything|(?:everything|all(?: variables)?) {_BE} {_SEEN}),? (?:except|but|apart from) (.+)",
    ),
    ("hidden", rf"{_WE}have no data on (.+)"),
    ("measured", rf"(?:{_SEEN}(?: variables?)?:|{_WE}(?:can )?{_SEE}) (.+?)(?:, in every combination)?"),
    (
        "measured",
        rf"(?:an?|the|our|my) (?:(?:very|large|big) )*{_STORE} (?:record|contain|cover|measure|ha)(?:s|ve)? (.+)",
    ),
    (
        "mentioned",
        r"(?:an?|the|our|my) \w+ (?:say|insist|want|think|suggest|propose)s (?:that )?(?:we |i |us |me )?"
        rf"(?:should |must |to )?{HOLD} (.+)",
    ),
    ("randomised", rf"{_WE}(?:randomi[sz]ed|randomly assigned) (.+)"),
    ("trial", rf"(?:this|it) {_BE} a randomi[sz]ed (?:controlled )?(?:trial|experiment)"),
    ("trial", rf"{PEOPLE} were {RANDOM}"),
    ("trial", rf"(?:\w+ )?\w+s were {RANDOM} to (?:either |receive |get )?(.+?) or (?:the |an? )?\w+(?: \w+)?"),
    (
        "trial",
        r"(?:(?:this is|we ran) )?(?:an? )?(?:randomi[sz]ed (?:controlled )?(?:trial|experiment|test)|rct) of (.+)",
    ),
    ("shares", rf"there is an? {_UNSEEN} (?:common cause|confounder) (?:of|between) (.+ and .+)"),
    ("shares", rf"(.+ and .+) (?:share|have) an? {_UNSEEN} (?:common cause|confounder)"),
    ("treatment", r"the (?:treatment|cause|exposure|option)s?(?: is| are|:) (.+)"),
    ("outcome", r"(?:the )?outcome(?: is|:) (.+)"),
    ("outcome", rf"(?:all|what) {_WE}care about is (?:\w+s \w+ing )?(.+)"),
    ("counted", r"(?:the |each )?(?:cells?|first number) (?:counts?|shows?) (.+)"),
)
_NOTES = {"hidden": _UNSEEN, "measured": _SEEN, "randomised": RANDOM, "treatment": "exposure|treatment"}
_NOTES |= {"outcome": "outcome", "before": rf"{_NOTED_AS} {_AT_FIRST}"}
# Other ways to say the same, each put in the form that the rules read.
_PARAPHRASES = (
    (rf",? (?:which|that) (?:{_WE}(?:cannot|(?:do|did) not) {_SEE}|{_WE}have no data on)(?:,|$)", " (unmeasured)"),
    (rf"(?:,? (?:which|that) {_BE}|,(?=[^,]+,)) ({_UNSEEN}|{_SEEN}|{_NOTES['before']})(?:,|$)", r" (\1)"),
    (rf"\bmakes? ({ACTOR}) (?:more|less) likely to\b", r"affects whether \1"),
    (r"\bmakes? ((?:[\w-]+ ){1,4}?)(?:more|less) likely\b ?", r"affects \1"),
    (
        rf"(?<!who )\b(?:helps? ({ACTOR})(?: to)?|(?:get|lead|cause|encourage)s? ({ACTOR}) to) (?=\w)",
        r"affects whether \1\2 ",
    ),
    (
        r"\b(?:by way of|by (?:reducing|raising|increasing|lowering|changing|affecting|improving)"
        r"|through its effect on)\b",
        "through",
    ),
    (r"\b(?:solely|entirely|exclusively) (?=through|via)", "only "),
    (rf"\b(?:can )?only ({_ACTS} [\w -]+?) (?=through|via)", r"\1 only "),
    (r"\bhas no effect on ([\w -]+?),? (?:except|other than) (?=through|via)", r"affects \1 only "),
    (r",? (?:and (?:on )?|apart from |plus )(?:independent|pure|random) (?:chance|noise|luck)\b", ""),
    (r"'s (?:side )?effects\b", ""),
    (rf"\b(?:depended on|{_BE} (?:chosen|picked|decided) (?:based on|according to))\b", "depends on"),
    (r"^(?:the |our )?\w+ (?:cho+se|pick|decide)(?:s|ed|d)? ([\w -]+?) (?:based on|according to)\b", r"\1 depends on"),
    (r"\b(?:affected|influenced|drove|determined) (?=both |whether |who |which |the )", "affects "),
    (r"\b(depends?) (?:only|solely) on\b", r"\1 on only"),
    (r" as well as (?!\w+ing\b)", " and "),
    (r"^an? randomly (?:assigned|allocated|mailed|sent|offered) ([\w -]+?) (?=\w+s )", r"\1 (randomised) "),
)
_ALONE = re.compile(r"^only (?!through|via)|(?:,? and nothing else| only| alone)$|^nothing(?: else)?$", re.IGNORECASE)
_NOTED = re.compile(r"(.+?)(?: ?[(\[]([^()\[\]]+)[)\]])?")
_ROUTE = re.compile(
    r"(.+?),? (?P<also>(?:both )?directly,? and (?:also )?(?:indirectly,? )?)?(?P<only>only )?(?:through|via) (.+)",
    re.I,
)
_TRAILS = re.compile(r"(?:,? (?:too|as well|directly))+$", re.IGNORECASE)
_BOTH = re.compile(r"both(?: of (?:them|those|these))?", re.IGNORECASE)
_NAMELESS = re.compile(
    rf"(?:an?|some|another) {_UNSEEN} (?:confounder|factor|variable|cause)|something {_UNSEEN}", re.IGNORECASE
)


@dataclass(frozen=True)
class Said:
    """`kind` is a key of _VERBS or _FORMS, or "shields" for a direct link that is denied. A link has its two ends."""

    kind: str
    names: tuple[str, ...] = ()
    quote: str = ""
    is_drawn: bool = False


def said_in(sentence: str, before: list[Said]) -> list[Said]:
    """`before` is what the sentence before said, for "it" and "both"."""
    sentence = re.sub(
        r"^(?:(?:and|also|but|so|then|finally|in addition|note that|assume|suppose|given|add|what if|if|that"
        r"(?! is )|with"
        rf"|where|in {_GRAPH}|{_WE}(?:think|believe|know)|(?:{_WE}have|{_GRAPH} is)(?=.*>))[,:]? )+",
        "",
        sentence.strip(" ,"),
        flags=re.IGNORECASE,
    )
    if ARROW.search(sentence):
        return _drawn(sentence)
    for kind, form in _FORMS:
        if match := re.fullmatch(form, sentence, re.IGNORECASE):
            try:
                return _listed(match[1].replace(" or ", " and "), [], kind) if match.groups() else [Said(kind)]
            except Unclear:
                continue
    if cut := re.search(r"(?:,? (?:and|but)|,) (?=(?:nothing(?! else$)|no other|there|everything|all|we) )", sentence):
        return [*said_in(sentence[: cut.start()], before), *said_in(sentence[cut.end() :], [])]
    if echo := re.fullmatch(r"(.+?),? (?:and so|as) do(?:es)? (.+)", sentence):
        said = said_in(echo[1], before)
        if len(_sources(said)) != 1 or re.search(r"\b(?:depend\w*|by|not)\b", echo[1]):
            raise Unclear(sentence)
        targets = [claim.names[1] for claim in said if claim.kind == "causes"]
        return [*said, *_clause(echo[2], "causes", " and ".join(targets), [])]
    for form, plainly in _PARAPHRASES:
        sentence = re.sub(form, plainly, sentence, flags=re.IGNORECASE)
    return _clauses(sentence, before)


def _sources(said: list[Said]) -> set[str]:
    return {claim.names[0] for claim in said if claim.kind == "causes"}


def _listed(words: str, said: list[Said], kind: str) -> list[Said]:
    names = _names(words, said)
    return [*said, Said(kind, tuple(names))]


def _names(words: str, said: list[Said], *, is_drawn: bool = False) -> list[str]:
    """A list of names. What is noted beside one, such as "(not measured)", is added to `said`."""
    names = []
    for item in re.split(LIST, _TRAILS.sub("", words.strip(" ,{}"))):
        if not (noted := _NOTED.fullmatch(item.strip())):
            raise Unclear(item)
        plain, is_hidden = re.subn(rf"^(?:both )?(?:(?:an?|the) )?{_UNSEEN} ", "", noted[1], flags=re.IGNORECASE)
        names.append(name_in(plain, is_drawn=is_drawn))
        kinds = [kind for kind, note in _NOTES.items() if re.fullmatch(note, noted[2] or "", re.IGNORECASE)]
        said += [Said(kind, (names[-1],)) for kind in kinds + ["hidden"] * is_hidden]
        said += said_in(noted[2], []) if noted[2] and not kinds else []
    return names


def _drawn(sentence: str) -> list[Said]:
    said: list[Said] = []
    parts = ARROW.split(sentence)
    pieces, arrows = parts[::2], parts[1::2]
    last, comma, remark = pieces[-1].partition(", ")
    if comma and "," not in remark and re.search(rf"\b(?:{_BE}|{_UNSEEN}|no|nothing)\b(?![^(]*\))", remark, re.I):
        pieces[-1], said = last, said_in(remark, [])
    left = _names(pieces[0], said, is_drawn=True)
    for at, (arrow, piece) in enumerate(zip(arrows, pieces[1:], strict=True), 1):
        is_inner = at < len(arrows) and not re.fullmatch(r"\{[^{}]*\}", piece)
        # In "a -> b, c -> d" the comma parts two claims. With a second comma there is no telling which one does.
        halves = re.split(rf"(?:{LIST}|  +)(?![^{{]*\}})", piece) if is_inner else [piece]
        if len(halves) > 2:
            raise Unclear(piece)
        right = _names(halves[0], said, is_drawn=True)
        points_left, points_right = arrow[0] in "<←↔", arrow[-1] not in "-–—←"
        pairs = product(left, right) if points_right else product(right, left)
        said += [Said("shares" if points_left and points_right else "causes", pair, is_drawn=True) for pair in pairs]
        left = _names(halves[-1], said, is_drawn=True)
    return said


def _clauses(sentence: str, before: list[Said]) -> list[Said]:
    verbs = [verb for verb in _VERB.finditer(sentence) if not re.match(r"[^(]*\)", sentence[verb.end() :])]
    if not verbs:
        raise Unclear(sentence)
    said: list[Said] = []
    subject, is_relative = sentence[: verbs[0].start()].strip(), False
    if subject.casefold() in ("it", "that") and before:
        named = {name for claim in before for name in claim.names[: 1 if claim.kind in ("before", "after") else None]}
        goes_on = re.search(r"\b(?:also|too|as well|the only)\b", sentence)  # Or it could be what was just affected.
        if len(named := _sources(before) or named if goes_on else named) != 1:
            raise Unclear(sentence)
        subject = named.pop()
    first = subject
    for verb, following in zip(verbs, [*verbs[1:], None], strict=True):
        rest = sentence[verb.end() : following.start() if following else None].rstrip()
        objects, next_subject = _parted(rest) if following else (rest, "")
        kind = verb.lastgroup or ""
        kind = "shields" if kind == "spares" and "direct" in verb[0] + objects else kind
        said += _clause(subject, kind, objects.strip(" ,"), said or before)
        if next_subject == "which" and not re.search(rf"{LIST}|\bboth\b|through|via", objects) and objects.strip():
            subject, is_relative = objects, True
        elif next_subject == "both of which" and len(re.split(LIST, objects)) == 2:
            subject, is_relative = re.sub(r"\band on ", "and ", objects), True
        elif next_subject == "it" and is_relative and following and " directly" in sentence[following.start() - 1 :]:
            subject, is_relative = first, False
        elif next_subject not in ("", "it"):
            subject, is_relative = next_subject, False
        elif following and is_relative:  # In "A affects B, which affects C and affects D", either could affect D.
            raise Unclear(sentence)
    return said


def _parted(between: str) -> tuple[str, str]:
    """The words between two verbs: the first one's objects, and the second one's subject."""
    if end := re.fullmatch(r"(.*?)(?:,? ((?:both of )?which)|,? (?:and|but)(?: (it))?|,)", between, re.IGNORECASE):
        return end[1], (end[2] or end[3] or "").casefold()
    for joint in (r", (?:and|but|while) | (?:but|while|whereas) ", LIST):
        if len(halves := re.split(joint, between)) == 2:
            return halves[0], halves[1]
    raise Unclear(between)


def _clause(subject: str, kind: str, objects: str, before: list[Said]) -> list[Said]:
    said: list[Said] = []
    if kind in ("before", "after"):
        events = [name_in(objects)] if objects else []
        return [*(Said(kind, (name, *events)) for name in _names(subject, said)), *said]
    if kind == "only":
        return [*_clause(subject, "causes", objects, before), *_listed(objects, [], "complete")]
    if kind in ("causes", "follows") and (denial := re.fullmatch(r"(.+?),? (?:and|but) not (?:on |by )?(.+)", objects)):
        ends = (subject, denial[2]) if kind == "causes" else (denial[2], subject)
        return [*_clause(subject, kind, denial[1], before), *_clause(ends[0], "shields", ends[1], [])]
    if kind in ("causes", "follows") and _ALONE.search(objects):
        said = _listed(subject, [], "affects no more" if kind == "causes" else "follows no more")
        return [*(_clause(subject, kind, rest, before) if (rest := _ALONE.sub("", objects)) else ()), *said]
    if kind not in ("causes", "follows", "spares", "shields"):
        if _TRAILS.sub("", f" {objects}").strip():
            raise Unclear(objects)
        return _listed(subject.replace(" or ", " and ") if kind == "treatment" else subject, said, kind)
    if (route := _ROUTE.fullmatch(objects)) and kind == "causes":
        steps = [(subject, kind, route[4]), (route[4], kind, route[1])]
        steps += [(subject, kind if route["also"] else "shields", route[1])] * bool(route["also"] or route["only"])
        return [claim for step in steps for claim in _clause(*step, [])]
    if _BOTH.fullmatch(_TRAILS.sub("", objects)):
        links = [claim.names for claim in before if claim.kind == "causes"]
        targets = list(dict.fromkeys(links[0] if len(links) == 1 else (target for _, target in links)))
        if len(targets) != 2:
            raise Unclear(objects)
    else:
        objects = re.sub(r"\band (?:also )?(?:on|by) ", "and ", objects)
        targets = _names(objects.replace(" or ", " and ") if kind in ("spares", "shields") else objects, said)
    if _NAMELESS.fullmatch(subject) and kind == "causes" and len(targets) == 2:
        return [*said, Said("shares", tuple(targets))]
    sources = _names(subject, said)
    pairs = product(targets, sources) if kind == "follows" else product(sources, targets)
    return [*said, *(Said("causes" if kind == "follows" else kind, pair) for pair in pairs)]
