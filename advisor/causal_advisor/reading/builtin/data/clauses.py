"""Cut a message about a table into clauses of known forms. What no form covers is kept, as unread."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache

from causal_advisor.reading.builtin.causal.statements import RANDOM, said_in
from causal_advisor.reading.builtin.causal.story import TYPED, spelt_out
from causal_advisor.reading.builtin.data.columns import ROWS, Columns
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.reading.builtin.later.words import BE, HELPERS, NEGATIONS, vocabulary
from causal_advisor.text.quantities import find_quantities

UP = vocabulary("raise~ increase~ boost~ lift~ grow~ maximise~ maximize~ more higher most highest up")
DOWN = vocabulary(
    "cut~ cutting reduce~ lower~ decrease~ minimise~ minimize~ prevent~ inhibit~ less fewer least lowest down"
)
BETTER, WORSE = vocabulary("improve~ help~ better"), vocabulary("hurt~ harm~ worsen~ worse")
_MOVES = vocabulary("affect~ change~ influence~ impact~ move~ cause~ drive~")
# No name holds one of these, unless the table's own names do.
_STOPS = (UP | DOWN | BETTER | WORSE | _MOVES | BE | HELPERS | NEGATIONS) - {"being"} | vocabulary(
    """about across adjust~ after against all also among and any as at because before below between both but by came can
    compared control controlling could each effect~ except excluding for from given has have how i if in instead into it
    only on or other over per rather should since so than that them then there these they this to under above unless
    using versus via vs we what when where whether which while who why with within yes none nothing everything"""
)
_MOST_WORDS = 80  # In a sentence. The time to cut one grows with the square of its length.
_WORD = r"(?-i:[^\WA-Z][\w-]*)"
_NAME = rf"{_WORD}(?: {_WORD}){{0,5}}(?: \((?-i:[^\WA-Z]+)\))?"
_LIST = rf"{_NAME}(?:(?:,? and|,| &) {_NAME})*"
_PARTS = {
    "cause": rf"(?:(?:mov|switch|chang|go)ing (?:(?P<of>{_NAME}) )?from (?P<was>{_NAME}) to "
    "|(?:raising|increasing|more|higher) )?<x>(?:,? <versus> <b>,?)?",
    "versus": r"(?:vs\.?|versus|rather than|instead of|compared (?:with|to)|against)",
    "list": f"(?:both )?(?P<list>{_LIST})",
    "but": f"(?:,? (?:except(?: for)?|but|apart from|other than) (?P<but>{_LIST}),?)?",
    "all": "(?P<all>all(?: of)?(?: the)? (?:other |remaining )?(?:columns|variables|covariates|others|rest)"
    "|everything(?: else)?|the (?:rest|others|other columns)|every other (?:column|variable))",
    "way": f"(?P<way>{'|'.join(sorted(UP | DOWN | BETTER | WORSE | _MOVES))})",
    "effect": "(?:<the>|any )?(?:(?:average|causal|total|overall|treatment) )*(?:effect|impact|influence|ate)s?",
    "data": "<the>(?:attached )?(?:data(?: ?set)?|table|file|spreadsheet)",
    "rows": f"(?:<the>|all )?(?:{'|'.join(sorted(ROWS))})",
    "who": "(?:whom?|<which> (?:<n> )?(?:of <the>)?<noun>)",
    "split": "(?:how (?:should <we>|do <we>|to) )?(?:best )?(?:split|allocate|divide|spread|spend)",
    "adjust": "(?:after )?(?:(?:adjust|control|account|correct|allow)(?:l?ing|l?ed)? for|conditioning on)",
    "came": "(?:(?:all|both) )?(?:came|comes?|<be>(?: all| both)?(?: fixed| measured| set| recorded| known)?)",
    "before": "(?:before(?:hand| it| the treatment| <x>)?|first|earlier)",
    "trial": "<the>?(?:a/?b test|split test|rct|randomi[sz]ed (?:controlled )?(?:trial|experiment|test|study))",
    "test": "(?:<be> )?(?P<test>[<>!=]?=|[<>]|over|above|under|below|at least|at most|(?:more|less|greater) than)",
    "the": "(?:(?:an?|the|our|my|this|these) )",
    "random": RANDOM,
    "pick": "(?:choose|pick|use|keep|ship|launch|offer)",
    "varies": "(?:differ|vary) (?:by|across|with) <list>",
    "cutoff": "(?:cut-?off|threshold|(?:regression )?discontinuity)",
    "among": "(?:(?:what about )?(?:among|for|in|within)|what about)",
    "does": "(?:does|do|did|will|would)",
    "be": "(?:is|are|was|were)",
    "we": "(?:we|i)",
    "which": "(?:which|what)",
    "noun": f"(?P<noun>{_WORD})",
    "n": "(?P<n>9+)",
    **{slot: f"(?P<{slot}>{_NAME})" for slot in "xyb"},
}
# A form is a regular expression with the parts above. The longest that fits is taken, and of equals the first.
_FORMS = r"""
effect     (?:(?:what|how (?:big|large)) <be> |<be> there |estimate |find |measure )?<effect> of <cause> on <y>
effect     what <effect> <does> <cause> have on <y>
effect     <does> <cause> (?:have|make) (?:<effect>|(?:a|any) difference) (?:on|to) <y>
effect     (?:by )?how (?:much )?<does> <cause> <way> <y>(?: by)?
effect     (?:how )?does <effect> of <cause> on <y> <varies>
effect     what <does> <cause> do to <y>
does       <does> (?:(?P<less>cutting|lowering|reducing|lower|less|fewer) )?<cause> (?:lead to |cause )?<way> <y>
does       <does> <cause> make <rows> (?P<way>more|less) likely to <y>
does       (?:whether|if) <cause> <way> <y>
does       <be> <x> (?P<way>better|worse) than <b> (?:for|on|at) <y>
choose     <which> <x> (?:(?:<be>|works) (?:the )?(?:best|better)|should <we> <pick>)(?: for <y>)?
choose     <which> <x> (?:(?:gives|has|gets|brings(?: in)?|leads to) (?:the )?)?<way> <y>
choose     (?:<which> <be> (?:best|better)[,:]?|should <we> <pick>) <x> or <b>(?:,? for <y>)?
choose     <which> <be> the best (?!split)<x>(?: for <y>)?
target     <who> should (?:get|receive|be (?:given|offered|sent)|<we> target with) <x>
target     <who> should <we> (?:give|offer|send) <x>(?: to)?
target     (?:pick|choose|list|find) the (?:best |top )?<n> <noun> (?:for|to get|to receive) <x>
allocate   <split> <the>?budget(?: of <n>)? (?:between|across|among|over) <list>
allocate   <split> <the>?<n>(?: budget)? (?:between|across|among|over|on) <list>
discover   what (?:causes|drives|affects) (?:what|<y>)
discover   (?:what <be>|find|discover|learn) the (?:causes|drivers|causal (?:graph|structure))(?: of <y>)?|discover
validate   validate|(?:check|test|validate) <the>(?:arrows|graph)|<does> <the>(?:arrows|graph) fit <data>
aim        (?:(?:<we> want|<the>(?:aim|goal) is|in order) )?to <way> <y>(?: (?:the )?most)?
aim        the outcome(?: column)? is <y>
aim        <y> is the outcome
wanted     (?P<way>more|higher|less|lower|fewer)(?: <y>)? <be> better
contrast   <x> <versus> <b>
unread     (?:(?:<x>|it|they|this) <be> |<we> )?(?:<random>|<trial>) (?:by|<among>|across|where|only) [^,;]+
random     (?:(?:<rows>|it|this|they|assignment|<x>) <be> )?(?:<random>|(?:at )?random)(?: to <y>(?: or <b>)?)?
random     <we> (?:randomi[sz]ed|randomly assigned) (?:it|<rows>|<x>)
random     (?:(?:(?:it|this|<data>) (?:<be>|comes?)(?: from)?|<we> (?:ran|did)|in|from) )?<trial>(?: (?:of|on) <x>)?
observed   (?:(?:it|this|<data>|<x>) <be> )?(?:not (?:<random>|random|<trial>)|observational(?: data)?)|it was not
adjust     <adjust> (?:<all><but>|<list>)
adjust     (?:<all><but>|(?:only )?<list>) (?:<came> <before>|<be> <the>?(?:only )?confounders?)
adjust     (?:holding|keeping) <list> (?:fixed|constant)
adjust     (?:the )?(?:only )?confounders?(?: <be>|:) <list>
adjust     (?:with |there <be> )?no (?:confounders|adjustment)|without (?:adjusting|adjustment)|nothing came before
instrument (?:using|use|with) <list> as <the>?instruments?
instrument <list> <be> <the>?instruments?
cutoff     (?:(?:there is|using|use|at) )?<the>?(?:<x> )?<cutoff>(?: is)?(?: at| of)? (?:<b> )?<n>(?: (?:on|in) <y>)?
periods    (?:(?:using|use|by|compare|comparing) )?(?:before.and.after|diff(?:erences?)?.in.diff(?:erences?)?)
periods    (?:with )?<x> (?:marks|as) (?:the )?(?:after|later)(?: period)?
population (?:on|among|for) (?:(?:the|those who were) (?P<x>treated|untreated)|everyone|everybody)
by         (?:(?:broken down|split|separately) )?(?:by|for each|in each|across) (?!9)<list>
by         (?:how )?does (?:it|that|the effect) <varies>
budget     (?:<we> have )?<the>?(?:total )?budget (?:of|<be>) <n>
budget     <we> have <n> to spend
cost       (?:(?:it|each(?: one)?|(?:each )?<x>) costs?|at a cost of|the cost is) <n>(?: each| apiece| per <rows>)?
cost       the cost is (?:in )?<b>
eligible   only (?:<rows> (?:in|from|with) )?<x> <be> eligible
nothing    (?:in|from|using|with|according to|based on|here is) <data>|on average|hi|hello|thanks|thank you|please
nothing    (?:here is|this is|<we> have) (?:some |our |my )?data(?: on <rows>)?|each row is (?:an?|one) <noun>|go ahead
nothing    (?:tell|show) me|(?:can|could) you|<we> (?:want|would like|need) to know
where      (?:<among> )?all (?:the )?rows
where      (?:only |just )?(?:(?:where|when|if|<among>(?: <rows> (?:with|whose|where))?) )?<x> <test> (?:<n>|<b>)
where      (?:only |just )?(?:where|when|<among> <rows> (?:whose|where)) <x> (?P<test><be>(?: not)?) (?P<b>\w[\w.-]*)
where      (?:only |just )?(?:<among>|(?P<test>excluding)) (?:<rows> (?:in|from|with|who are) )?<x>(?: only)?
reply      (?:<all>|(?P<every>all(?: of them| of those)?|both))<but>|none(?: of them)?|nothing|neither
reply      (?:just |only )?<list>
"""
_GLUE = re.compile(
    r"(?:[ ,;:()—–]|- |(?:yes|no|ok(?:ay)?)(?:[,;:]|$| (?=it ))|(?:and|but|so|also|too|as well|now|then"
    r"|actually|instead|assum(?:e|ing)|given that|suppose|what if|since|with(?= (?:an?|the) ))\b(?! of\b))*",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Clause:
    kind: str
    quote: str
    slots: Mapping[str, str] = field(default_factory=dict)

    def __getitem__(self, slot: str) -> str:
        return self.slots.get(slot, "")


@cache
def _forms() -> list[tuple[str, re.Pattern[str]]]:
    text = _FORMS.strip()
    while (fuller := re.sub(r"(?<!\?P)<(\w+)>", lambda part: _PARTS[part[1]], text)) != text:
        text = fuller
    return [(line.split()[0], re.compile(line.split(None, 1)[1], re.IGNORECASE)) for line in text.splitlines()]


def clauses_in(message: str, columns: Columns) -> Iterator[Clause]:
    yield from (Clause("typed", query[0]) for query in TYPED.finditer(message))
    for sentence in re.split(r"(?<=[.?!])(?<!\bvs\.)\s|\n", TYPED.sub("\n", message)):
        text = " ".join(spelt_out(sentence.replace("**", "")).rstrip(".?! ").split())
        found = (
            _covering(text, _shadow(text, columns)) if len(text.split()) <= _MOST_WORDS else [Clause("unread", text)]
        )
        only_wonders = (
            sentence.endswith("?") and {c.kind for c in found} & {"random", "said causes"} and len(found) == 1
        )
        yield from [Clause("unread", text)] if only_wonders else (c for c in found if c.kind != "nothing")


def _shadow(text: str, columns: Columns) -> str:
    """The text as the forms see it, letter for letter: 9 for a number, and capitals for a word that is in no name."""
    names = {(term.level or term.column).lower() for term in columns.terms}
    awkward = [re.escape(name) for name in names if not re.fullmatch(r"[\d.]+|\w+", name) and name in text.lower()]
    whole = "|".join(["`[^`]+`", '"[^"]+"', "“[^”]+”", *sorted(awkward, key=len, reverse=True)])
    text = re.sub(rf"(?<!\w)(?:{whole})(?!\w)", lambda name: "x" * len(name[0]), text, flags=re.IGNORECASE)
    for quantity in find_quantities(text):
        if not quantity.is_incidental:
            text = text[: quantity.start] + "9" * len(quantity.text) + text[quantity.end :]
    text = re.sub("[A-Z]+", lambda letters: letters[0].lower(), text)
    return re.sub(r"(?<![\w-])[a-z]+(?![\w-])", lambda w: w[0].upper() if w[0] in _STOPS - names else w[0], text)


def _covering(text: str, shadow: str) -> tuple[Clause, ...]:
    """The clauses that leave the least unread. What is unread runs to a comma, so that it keeps what it governs."""
    ends = sorted({len(text), *(gap.start() for gap in re.finditer(r"(?<=[^ ,])[ ,;:)]", shadow))}, reverse=True)

    @cache
    def onwards(end_of_last: int) -> tuple[int, tuple[Clause, ...]]:
        glue = _GLUE.match(shadow, end_of_last)
        start = glue.end() if glue else end_of_last
        if start == len(text):
            return 0, ()
        ways = []
        for end in (end for end in ends if end > start):
            is_a_break = shadow[end : end + 1] in ",;:"
            found = _read(text, shadow, start, end, is_apart=shadow[end_of_last:start] != " ", is_a_break=is_a_break)
            if found or is_a_break:
                cost, rest = onwards(end)
                cost += (found[0].kind == "reply") if found else 2 * (end - start) + 1
                ways.append((cost, (*(found or [Clause("unread", text[start:end])]), *rest)))
        return min(ways, key=lambda way: way[0])

    return onwards(0)[1]


def _read(text: str, shadow: str, start: int, end: int, *, is_apart: bool, is_a_break: bool) -> list[Clause]:
    quote, found = text[start:end], []
    for kind, form in _forms():
        if match := form.fullmatch(shadow, start, end):
            slots = {slot: text[slice(*match.span(slot))] for slot, words in match.groupdict().items() if words}
            # With no mark between them, there is no telling where one name ends and the next begins.
            opens_with_a_name = any(match.start(slot) == start for slot in slots.keys() & {"x", "y", "list"})
            if (is_apart or not opens_with_a_name) and (is_a_break or kind != "reply"):
                found = [Clause(kind, quote, slots)]
                break
    if is_apart and is_a_break and (not found or found[0].kind == "reply"):
        with suppress(Unclear):
            claims = said_in(quote.replace("`", ""), [])
            return [Clause(f"said {c.kind}", quote, {"list": ", ".join(c.names)}) for c in claims] or found
    return found
