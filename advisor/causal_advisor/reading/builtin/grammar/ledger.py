"""The account of a message: each number, negation, condition and warning word is placed by a rule or asked about."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count

from causal_advisor.reading.builtin.grammar.tokens import Token, Tokens, tokenise
from causal_advisor.reading.replies import Draft, Unused
from causal_tools.problem import Problem
from causal_tools.spec.inputs import Assumed, Cell, Input, Stated
from causal_tools.wording import quoted

# What to ask about a word of each class that is left over, most important first.
_QUESTIONS = {
    "correction": "You wrote {}. Could you give the problem once more, with only the figures that hold?",
    "attitude": "You wrote {}. I compare options by their expected payoff. Is that what you want, or what rule is?",
    "measure": "You wrote {}. I can find the best option, an expected payoff or a chance. Which do you want?",
    "limit": "You wrote {}. Does that rule out an option or change a figure, and if so which?",
    "dependence": "You wrote {}. How does that change the chances?",
    "number": "What does the number in {} stand for, and how does it bear on the answer?",
    "repeat": "You wrote {}. What are the totals, on the same footing for every case?",
    "again": "You wrote {}. What was each result, and are the results independent?",
    "past": "You wrote {}. Which amounts are still to be paid or received?",
    "adjust": "You wrote {}. What is each payoff once that is allowed for?",
    "change": "You wrote {}. What are the figures after that change?",
    "evasion": "You wrote {}. Could you say that plainly, with the chance or the amount that results?",
    "not": "What does the negation in {} apply to?",
    "if": "What depends on the condition in {}, and how likely is it?",
    "else": "Which case does {} cover, and what happens then?",
    "equal": "Which outcomes does {} refer to?",
    "zero": "Which option or outcome does {} belong to?",
    "single": "What does {} refer to?",
}
_ALWAYS = ("correction", "limit", "evasion", "number", "not", "if", "else", "equal", "single")


class Unclear(Exception):
    """No rule reads these words. The message is the question to put to the user."""


class Ledger:
    def __init__(self, text: str) -> None:
        self.text = text
        self.tokens = tokenise(text)
        self.inputs: dict[str, Input] = {}
        self.doubts: list[str] = []
        self._placed: set[int] = set()
        self._cited: dict[int, str] = {}
        self._cells: dict[int, Cell] = {}
        self._unused: list[Unused] = []
        self._index = {token.start: index for index, token in enumerate(self.tokens)}

    def words(self, tokens: Sequence[Token]) -> str:
        """The user's own words from the first token to the last, without Markdown emphasis."""
        if not tokens:
            return ""
        if tokens[0].text.lower() in ("n't", "n’t"):
            return f"not {self.words(tokens[1:])}".strip()
        indexes = [self._index[token.start] for token in tokens]
        if indexes != list(range(indexes[0], indexes[-1] + 1)):
            return " ".join(token.text for token in tokens)
        return " ".join(re.sub(r'[*`"“”]', "", self.text[tokens[0].start : tokens[-1].end]).split())

    def quote(self, tokens: Sequence[Token]) -> str:
        return quoted(self.words(tokens[:24]) + (" ..." if len(tokens) > 24 else ""))

    def place(self, tokens: Iterable[Token], *only: str) -> None:
        """Record that a rule has taken these words into account: all of them, or those of some classes."""
        self._placed.update(token.start for token in tokens if not only or token.is_a(*only))

    def is_placed(self, token: Token) -> bool:
        return token.start in self._placed

    def locate(self, token: Token, cell: Cell) -> None:
        self._cells[token.start] = cell

    def is_cell(self, token: Token) -> bool:
        return token.start in self._cells

    def cite(self, token: Token, label: str, unit: str | None, scale: tuple[str, float] | None = None) -> str:
        """The name of the input that holds this number."""
        if token.start not in self._cited:
            if token.quantity and token.quantity.is_ambiguous:
                self.doubts.append(f"{quoted(token.text)} can be read in more than one way. Which number is it?")
            earlier = self.tokens[max(0, self._index[token.start] - 8) : self._index[token.start]]
            if token.quantity and token.quantity.form == "plain" and any(other.word == "odds" for other in earlier):
                self.doubts.append(f"Is {token.text} a probability, or odds? Please give it as a percentage.")
            cell = self._cells.get(token.start)
            quote = token.text if cell else self._surroundings(token)
            source = Stated(quote=quote, scale=scale[0] if scale else None, cell=cell)
            value = float(f"{token.value * scale[1]:.15g}") if scale else token.value
            self._cited[token.start] = self._add(label, value, unit, source)
            self.place([token])
        return self._cited[token.start]

    def missing(self, label: str, unit: str | None) -> str:
        """The name of an input that the model needs and the user did not give."""
        return self._add(label, None, unit, Assumed())

    def set_aside(self, token: Token, reason: str) -> None:
        if not self.is_placed(token):
            self._unused.append(Unused(quote=self._surroundings(token), reason=reason))
            self.place([token])

    @contextmanager
    def noting_doubts(self) -> Iterator[None]:
        """For checks that leave the model whole: what is unclear is asked about, and the reading goes on."""
        try:
            yield
        except Unclear as unclear:
            self.doubts.append(str(unclear))

    def draft(self, problem: Problem, watched: Sequence[str]) -> Draft:
        """Close the account. `watched` names the further classes that matter in this kind of problem."""
        self._set_aside_names_and_ages()
        left = [token for token in self.tokens if not self.is_placed(token)]
        asked: dict[str, str] = {}
        for name, question in _QUESTIONS.items():
            for token in left:
                if token.is_a(name) and (name in _ALWAYS or name in watched):
                    words = quoted(self._surroundings(token, reach=4))
                    asked.setdefault(words, question.format(words))
        doubts = tuple(dict.fromkeys([*asked.values(), *self.doubts]))
        if doubts and problem.missing:  # No sweep runs while there are doubts, so ask for the number now.
            doubts = (f"What is the {problem.missing[0].words}?", *doubts)
        return Draft(problem=problem, unused=tuple(self._unused), doubts=doubts[:3])

    def _set_aside_names_and_ages(self) -> None:
        for token in self.tokens:
            before, after = self.text[max(0, token.start - 5) : token.start], self.text[token.end : token.end + 10]
            if token.quantity and token.is_a("name"):
                self.set_aside(token, "It is part of a name.")
            elif token.is_a("amount") and (re.match(r"[- ]years?[- ]old", after) or before.lower() == "aged "):
                self.set_aside(token, "It is an age, and no figure depends on it.")

    def _add(self, label: str, value: float | None, unit: str | None, source: Stated | Assumed) -> str:
        words = [word for word in re.findall(r"[a-z][a-z0-9]*", label.lower()) if word not in ("of", "the", "from")]
        name = "_".join(words[:7]) if len(words) > 1 else "_".join([*words, "given"])
        name = next(free for n in count(1) if (free := f"{name}_{n}" if n > 1 else name) not in self.inputs)
        self.inputs[name] = Input(name=name, label=label[:300], value=value, unit=unit, source=source)
        return name

    def _surroundings(self, token: Token, reach: int = 3) -> str:
        """The token with a few words on either side, and with more where those alone occur twice."""
        index = self._index[token.start]
        before = self._reach(self.tokens[max(0, index - reach) : index][::-1], token)
        after = self._reach(self.tokens[index + 1 : index + 1 + reach], token)
        first, last = index - len(before), index + len(after)
        while first and index - first < 20 and self.text.count(self._span(first, last)) > 1:
            first -= 1
        return self._span(first, last)

    def _span(self, first: int, last: int) -> str:
        return self.text[self.tokens[first].start : self.tokens[last].end]

    def _reach(self, outward: Tokens, token: Token) -> Tokens:
        for taken, other in enumerate(outward):
            between = self.text[min(other.end, token.end) : max(other.start, token.start)]
            if other.is_a("number", "joiner") or (other.is_a("mark") and other.word not in ":=") or "\n" in between:
                return outward[:taken]
        return outward
