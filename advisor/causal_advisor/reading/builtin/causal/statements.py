"""What a sentence says of the causes. It is read whole or not at all: Unclear is raised for any word left over."""

import re
from dataclasses import dataclass
from itertools import product

from causal_advisor.reading.builtin.causal.names import LIST, name_in
from causal_advisor.reading.builtin.grammar.ledger import Unclear

ARROW = re.compile(r"\s*(<[-–—=]+>|[-–—=]+>|<[-–—]+|[→←↔⟶⇒])\s*")

_SEEN = r"(?:measured|observed|recorded|logged|tracked|observable|available|in (?:the|our|my) data(?:set)?)"
_UNSEEN = rf"(?:hidden|latent|unknown|un{_SEEN}|(?:not|never) (?:be )?{_SEEN})"
RANDOM = r"(?:randomi[sz]ed|randomly (?:assigned|allocated)|(?:assigned|allocated|given) (?:at random|randomly))"
_BE = r"(?:is|are|was|were)"
_ACTS = (
    r"(?:(?:cause|affect|influence|drive|determine|impact|raise|increase|reduce|decrease|lower|improve|boost|prevent"
    r"|change|worsen|trigger|shape)s?|(?:lead|contribute)s? to)"
)
_SOFTLY = r"(?:(?:also|both|each|directly|in turn|may|might|can|could|strongly|partly|is (?:thought|known) to) )*"
_VERBS = {
    "spares": rf"(?:(?:does|do) not|cannot) (?:directly )?{_ACTS}|ha(?:s|ve) no (?:direct )?effect on",
    "causes": rf"{_ACTS}|ha(?:s|ve) an? (?:direct |causal )?(?:effect|influence|impact) on"
    rf"|{_BE} (?:an? )?(?:common |direct )?causes? of",
    "follows": rf"depends? on|{_BE} {_SOFTLY}(?:caused|affected|influenced|driven|determined) by",
    "hidden": rf"(?:{_BE} (?:both |all |also )?|can(?=not) ?|(?<=\w )(?=un{_SEEN}$)){_UNSEEN}",
    "measured": rf"{_BE} (?:both |all |also )?{_SEEN}",
    "randomised": rf"{_BE} {RANDOM}",
    "sole": rf"{_BE} the only (?:confounder|common cause)s?",
    "confounder": rf"{_BE} (?:a confounder|confounders)",
    "mediator": rf"{_BE} (?:a mediator|mediators)",
    "collider": rf"{_BE} a collider",
    "treatment": rf"{_BE} the (?:treatment|cause|exposure|option)s?",
    "outcome": r"is the outcome",
    "good": rf"{_BE} (?:good|the good outcome)",
    "bad": rf"{_BE} (?:bad|the bad outcome)",
}
_VERB = re.compile(rf"\b{_SOFTLY}(?:{'|'.join(f'(?P<{kind}>{verb})' for kind, verb in _VERBS.items())})\b", re.I)
_TIES = r"(?:links|arrows|edges|confound\w+|common causes?)"
_WE = r"(?:we|i) "
_GRAPH = r"(?:(?:the|our|my|this) )?(?:causal )?(?:dag|graph|diagram|model)"
# Sentences of a fixed form. A group holds a list of names.
_FORMS = (
    ("complete", rf"nothing else (?:is going on|matters|{_ACTS} (?:both|them)(?: of them)?)"),
    ("complete", rf"nothing else {_ACTS} both ([\w ]+ and [\w ]+)"),
    ("complete", rf"there is nothing else(?: going on)?|that is (?:all|everything)|{_GRAPH}(?: is|,) complete"),
    ("complete", rf"(?:there {_BE} )?no (?:(?:other|further|causal|{_UNSEEN}) )+{_TIES}(?: or (?:hidden )?{_TIES})?"),
    ("rest", rf"(?:everything|all|the rest|the others)(?: else| of them| (?:other )?variables| \w+)? {_BE} {_SEEN}"),
    ("hidden", rf"(?:everything|all)(?: variables)? (?:except|but|apart from) (.+) {_BE} {_SEEN}"),
    ("hidden", rf"(?:{_UNSEEN}(?: variables?)?:|{_WE}(?:cannot|(?:do|did) not) (?:measure|observe|record)) (.+)"),
    ("hidden", rf"{_WE}have no data on (.+)"),
    ("measured", rf"(?:{_SEEN}(?: variables?)?:|{_WE}(?:measured?|observed?|record(?:ed)?|have data on)) (.+)"),
    ("randomised", rf"{_WE}(?:randomi[sz]ed|randomly assigned) (.+)"),
    ("trial", rf"(?:this|it) {_BE} a randomi[sz]ed (?:controlled )?(?:trial|experiment)"),
    ("trial", rf"(?:patients|people|users|customers|participants|subjects|students|visitors) were {RANDOM}"),
    ("shares", rf"there is an? {_UNSEEN} (?:common cause|confounder) (?:of|between) (.+ and .+)"),
    ("shares", rf"(.+ and .+) (?:share|have) an? {_UNSEEN} (?:common cause|confounder)"),
    ("treatment", r"the (?:treatment|cause|exposure|option)s?(?: is| are|:) (.+)"),
    ("outcome", r"(?:the )?outcome(?: is|:) (.+)"),
    ("counted", r"(?:the |each )?(?:cells?|first number) (?:counts?|shows?) (.+)"),
)
_NOTES = {"hidden": _UNSEEN, "measured": _SEEN, "randomised": RANDOM, "treatment": "exposure|treatment"}
_NOTES |= {"outcome": "outcome"}
_NOTED = re.compile(r"(.+?)(?: ?[(\[]([^()\[\]]+)[)\]])?")
_ROUTE = re.compile(r"(.+?),? (?P<also>(?:both )?directly and (?:also )?)?(?P<only>only )?(?:through|via) (.+)", re.I)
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
        r"^(?:(?:and|also|but|so|then|finally|in addition|note that|assume|suppose|given|add|what if|if|that|with"
        rf"|where|{_WE}(?:think|believe|know)|(?:{_WE}have|{_GRAPH} is)(?=.*>))[,:]? )+",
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
    if cut := re.search(r"(?:,? (?:and|but)|,) (?=(?:nothing|no other|there|everything|all|we) )", sentence):
        return [*said_in(sentence[: cut.start()], before), *said_in(sentence[cut.end() :], [])]
    return _clauses(re.sub(rf",? (?:which|that) {_BE} ({_UNSEEN}|{_SEEN})(?:,|$)", r" (\1)", sentence), before)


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
    if subject.casefold() == "it" and len(named := {name for claim in before for name in claim.names}) == 1:
        subject = named.pop()
    for verb, following in zip(verbs, [*verbs[1:], None], strict=True):
        rest = sentence[verb.end() : following.start() if following else None].rstrip()
        objects, next_subject = _parted(rest) if following else (rest, "")
        kind = verb.lastgroup or ""
        kind = "shields" if kind == "spares" and "direct" in verb[0] + objects else kind
        said += _clause(subject, kind, objects.strip(" ,"), said or before)
        if next_subject == "which" and not re.search(rf"{LIST}|\bboth\b|through|via", objects) and objects.strip():
            subject, is_relative = objects, True
        elif next_subject not in ("", "it"):
            subject, is_relative = next_subject, False
        elif following and is_relative:  # In "A affects B, which affects C and affects D", either could affect D.
            raise Unclear(sentence)
    return said


def _parted(between: str) -> tuple[str, str]:
    """The words between two verbs: the first one's objects, and the second one's subject."""
    if end := re.fullmatch(r"(.*?)(?:,? (which)|,? (?:and|but)(?: (it))?|,)", between, re.IGNORECASE):
        return end[1], (end[2] or end[3] or "").casefold()
    for joint in (r", (?:and|but|while) | (?:but|while|whereas) ", LIST):
        if len(halves := re.split(joint, between)) == 2:
            return halves[0], halves[1]
    raise Unclear(between)


def _clause(subject: str, kind: str, objects: str, before: list[Said]) -> list[Said]:
    said: list[Said] = []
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
