"""What the user has said so far about a table, and the means to ask for what is missing."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from causal_advisor.reading.builtin.causal.names import are_close
from causal_advisor.reading.builtin.data.clauses import Clause
from causal_advisor.reading.builtin.data.columns import Columns, Term
from causal_advisor.reading.builtin.grammar.ledger import Unclear
from causal_advisor.text.quantities import find_quantities
from causal_tools.spec.inputs import Input, Stated
from causal_tools.wording import listed, quoted

_MOST_OFFERED = 8
_PLACES = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")


class Open(Unclear):
    """A question that a short reply can settle. `takes_a_column` says that the choices are only the likeliest."""

    def __init__(self, question: str, choices: Sequence[Term], *, takes_a_column: bool) -> None:
        self.question, self.choices, self.takes_a_column = question, choices, takes_a_column
        shown = [f"({at}) {choice.words}" for at, choice in enumerate(choices[:_MOST_OFFERED], 1)]
        super().__init__(f"{question} {listed([*shown, *['name another'] * (len(choices) > len(shown))], 'or')}")

    def choice_in(self, reply: str, columns: Columns) -> Term | None:
        word = re.sub(
            r"^(?:(?:i meant?|it is|it['’]s|use|the|number|option) )+|(?: one| is better)$", "", reply.lower()
        )
        word = word.strip("()` ")
        word = {"higher": "more", "raised": "more", "lower": "less", "fewer": "less", "lowered": "less"}.get(word, word)
        for at, choice in enumerate(self.choices[:_MOST_OFFERED]):
            if word in (str(at + 1), _PLACES[at]) or (word == "yes" and len(self.choices) == 1):
                return choice
        named = [choice for choice in self.choices if word == (choice.level or choice.column).lower()]
        found = named or [term for term in columns.matches(word) if self.takes_a_column or term in self.choices]
        return found[0] if len(found) == 1 else None


@dataclass
class Request:
    columns: Columns
    clauses: list[Clause] = field(default_factory=list)  # Those in force.
    answers: dict[str, Term] = field(default_factory=dict)  # By the question that each settled.
    inputs: dict[str, Input] = field(default_factory=dict)
    taken: set[str] = field(default_factory=set)  # The kinds of clause that the query has made use of.
    causes: list[str] = field(default_factory=list)  # Those of the query, if it depends on how they were assigned.

    def take(self, *kinds: str) -> list[Clause]:
        self.taken.update(kinds)
        return [clause for clause in self.clauses if clause.kind in kinds]

    def one(self, kind: str) -> Clause | None:
        found = self.take(kind)
        if any(clause.slots != found[0].slots for clause in found):
            raise Unclear(f"Which holds: {listed((quoted(clause.quote) for clause in found), 'or')}? Say it again.")
        return found[0] if found else None

    def pick(self, question: str, choices: Sequence[Term | str], *, takes_a_column: bool = False) -> Term:
        if question not in self.answers:
            terms = [Term(choice) if isinstance(choice, str) else choice for choice in choices]
            raise Open(question, terms, takes_a_column=takes_a_column)
        return self.answers[question]

    def term(self, phrase: str) -> Term:
        if len(found := self.columns.matches(phrase)) == 1:
            return found[0]
        likely = sorted(self.columns.variables, key=lambda name: not are_close(phrase, name))
        return self.pick(f"Which column is {quoted(phrase)}?", found or likely, takes_a_column=True)

    def names(self, words: str) -> list[str]:
        return list(dict.fromkeys(self.term(item).column for item in items_in(words)))

    def level(self, term: Term, question: str) -> Term:
        """The term, with a level if "more of it" would otherwise mean nothing."""
        if self.columns.has_a_direction(term):
            return term
        return self.pick(question, [Term(term.column, level) for level in self.columns.levels[term.column]])

    def number(self, words: str, label: str) -> str:
        """The name of an input that holds the number."""
        quantity, *others = find_quantities(words)
        if others or quantity.is_ambiguous or (quantity.form in ("percent", "ratio") and label != "cutoff"):
            raise Unclear(f"What is {quoted(words)} as a plain number? Please say that part again with it.")
        name = re.sub(r"\W", "_", f"the {label}")  # Apart from any column or input called "cost" or "budget".
        given = Input(name=name, label=label, value=quantity.value, unit=quantity.unit, source=Stated(quote=words))
        self.inputs[name] = given
        return name


def items_in(words: str) -> list[str]:
    return [item for item in re.split(r"(?:,? and |, | & )(?=(?:[^`]*`[^`]*`)*[^`]*$)", words) if item]
