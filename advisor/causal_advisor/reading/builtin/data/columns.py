"""Which column, or level of a column, some words name."""

import re
from dataclasses import dataclass
from functools import cached_property

from causal_advisor.reading.builtin.causal.names import polarity
from causal_advisor.reading.builtin.later.words import lowered, vocabulary
from causal_advisor.text.words import stems
from causal_tools.data.columns import NO, YES, as_number, folded, name_key
from causal_tools.data.counts import count_column
from causal_tools.data.table import Table
from causal_tools.language.formula import name_in_formula

ROWS = vocabulary(
    """account~ applicant~ case~ child children client~ customer~ dealer~ employee~ everyone household~ individual~
    lead~ one~ participant~ patient~ people person player~ pupil~ row~ shop~ store~ student~ subject~ subscriber~ those
    unit~ user~ visitor~ worker~"""
)
_SHORT_FOR = """amt:amount avg:average conversion:convert dept:department ht:height num:number pct:percent qty:quantity
    retention:retain admission:admit smoker:smoke trt:treatment wt:weight yr:year women:female woman:female
    men:male man:male"""
_IN_FULL = dict(pair.split(":") for pair in _SHORT_FOR.split())
_ENDING = re.compile(r"\w{0,4}(?:ment|ation|[ae]nc|ship|ic)")  # What "educ" lacks of "education".
_OF_A_HEADING = """is has had got was received flag total sum number amount rate score level status count usd eur gbp
    annual monthly weekly daily"""
_OF_A_PHRASE = """total average overall number amount rate chance probability likelihood risk score level status years
    column variable group arm programme program campaign spend spending ads advertising getting receiving having being
    taking offering sending giving using"""
_WANTED = vocabulary("sale~ revenue~ profit~ earning~ income wage~ margin yield~ satisfaction order~ signup~")
_UNWANTED = vocabulary("cost~ loss losses complaint~ delay~ pain downtime attrition")


@dataclass(frozen=True)
class Term:
    column: str
    level: str | None = None

    def __str__(self) -> str:
        return "=".join(name_in_formula(name) for name in (self.column, self.level) if name)

    @property
    def words(self) -> str:
        return f"{self.column} = {self.level}" if self.level else self.column

    @property
    def polarity(self) -> int:
        """1 if anyone would want more of it, -1 if less, and 0 if its name does not show."""
        words = [word for word in lowered(self.level or self.column) if word.isalpha()]
        words = [word for word in words if word not in _OF_A_HEADING.split()]
        return polarity(" ".join(words)) or (len(words) == 1 and (words[0] in _WANTED) - (words[0] in _UNWANTED))


def _key(words: str) -> frozenset[str]:
    said = [word for word in lowered(words) if not re.fullmatch("the|of|our|my|their|[-()$€£%.]", word)]
    said = said[1:] if said[1:] and said[0] in ("a", "an") else said
    roots = (min(stems(_IN_FULL.get(word.removesuffix("s"), word)), default=word) for word in said)
    return frozenset(re.sub(r"(?<=\w\w)([^\W\d])\1$", r"\1", root) for root in roots)


def _beyond(said: frozenset[str], known: frozenset[str]) -> tuple[set[str], set[str]]:
    """The words that each has and the other lacks."""
    short = [(s, k) for s in said for k in known if len(k) > 3 and s.startswith(k) and _ENDING.fullmatch(s, len(k))]
    return {*said - known} - {s for s, _ in short}, {*known - said} - {k for _, k in short}


class Columns:
    def __init__(self, table: Table) -> None:
        self.table, self.summaries = table, {summary.name: summary for summary in table.summaries()}
        # A summary hides rare levels from an LLM. These words never leave the machine.
        have_levels = (name for name, s in self.summaries.items() if s.kind in ("binary", "category") and not s.is_id)
        self.levels = {name: table.sample_or_labels(name).levels for name in have_levels}

    @cached_property
    def variables(self) -> list[str]:
        """Those that describe a row, and neither name it nor count it."""
        count = count_column(self.table)
        return [
            n for n, s in self.summaries.items() if not (s.is_id or s.kind == "text" or s.distinct < 2 or n == count)
        ]

    @cached_property
    def terms(self) -> list[Term]:
        worded = ((name, level) for name, levels in self.levels.items() for level in levels)
        return [*map(Term, self.summaries), *(Term(*pair) for pair in worded if folded(pair[1]) not in YES | NO)]

    def is_yes_or_no(self, name: str) -> bool:
        levels = [*map(folded, self.levels.get(name, ()))]
        return len(levels) == 2 and (levels[0] in ("control", "placebo") or (levels[0] in NO and levels[1] in YES))

    def has_a_direction(self, term: Term) -> bool:
        """Whether "more of it" can mean only one thing."""
        return bool(term.level) or term.column not in self.levels or self.is_yes_or_no(term.column)

    def matches(self, phrase: str) -> list[Term]:
        """The closest kind of match that there is. Every word on both sides must be accounted for."""
        if noted := re.fullmatch(r"(.+) \((.+)\)", phrase):  # As in "earnings (re78)".
            meant, named = self.matches(noted[1]), self.table.find(noted[2])
            if named and (not meant or named in {term.column for term in meant}):
                return meant if len(meant) == 1 else [Term(named)]
        said, ranks = _key(phrase.strip("`\"“”'")), dict[Term, int]()
        spare = _key(_OF_A_PHRASE) | ({"day", "week"} if any(map(str.isdigit, said)) else set())
        for term in self.terms:
            own = term.level or term.column
            # A level may come with its column's name, and one that is a number must.
            ways = [own] * (not term.level or as_number(own) is None) + [f"{term.column} {own}"] * bool(term.level)
            for more, fewer in (_beyond(said, _key(way)) for way in ways):
                is_loose = (fewer <= {"is", "has", "got"} and more <= spare) or (
                    not more and fewer <= _key(_OF_A_HEADING)
                )
                if said - more and is_loose and (term.column in self.variables or not (more or fewer)):
                    ranks[term] = min(ranks.get(term, 2), 1 + bool(more or fewer))
            if name_key(own) == name_key(phrase.strip("`\"“”'")) and not term.level:
                ranks[term] = 0
        if not ranks:  # "Retention" is plainly one of retention_1 and retention_7. "Sales" need not be sales_2019.
            numbered = [Term(name) for name in self.variables if said == _key(re.sub(r"\d", "", name))]
            return numbered * (len(numbered) > 1)
        best = [term for term in ranks if ranks[term] == min(ranks.values())]
        # "Admitted" is a level of Admit, and says more than the column's name does.
        levels = [term for term in ranks if term.level and ranks[term] <= max(1, ranks[best[0]])]
        is_one_column = len({term.column for term in best}) == 1
        own_levels = [term for term in levels if is_one_column and term.column == best[0].column]
        return own_levels or best
