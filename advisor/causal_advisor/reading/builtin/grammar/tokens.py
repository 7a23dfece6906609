"""Split text into quantities, classed words and punctuation."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from causal_advisor.reading.builtin.grammar.lexicon import classes, opposites
from causal_advisor.text.quantities import Quantity, find_quantities

_PIECE = re.compile(r"[^\W_]+?(?=n't\b)|n't\b|(?<=\w)'(?:s|re|m|ve|ll|d)\b|[^\W_]+(?:-[^\W_]+)*|->|=>|[^\s*_`#\"“”']")
_CLIPPED = {"n't": "not", "ca": "can", "wo": "will", "¬": "not", "~": "about"}
_SUFFIX = re.compile(
    r"(?<=\w{3})(?:ulent|ness|ations?|ions?|ives?|ful|ings?|ancy|ant|ies|ied|ed|er|ic|ia|es|(?<!s)s|ly|y|e)$"
)
_NEGATIVE = re.compile(r"(?:non-?|un(?!der|i[^nm]|til|less))(\w{4,})|(\w+)-free")
_PAST = {
    "took": "take",
    "taken": "take",
    "made": "make",
    "drove": "drive",
    "knew": "know",
    "rode": "ride",
    "went": "go",
    "broke": "break",
    "broken": "break",
    "sold": "sell",
    "bought": "buy",
    "built": "build",
    "kept": "keep",
    "held": "hold",
    "sent": "send",
    "caught": "catch",
    "stolen": "steal",
    "sued": "sue",
    "suing": "sue",
}
_BOUNDS = ("over", "under", "above", "below", "beyond", "less", "<", ">", "≤", "≥", "±")  # Before a number.
_LONGEST_PHRASE = 4
# A word of these classes says nothing about which option, event or group is meant.
GRAMMAR = (
    "article", "person", "be", "have", "helper", "preposition", "relative", "joiner", "filler", "not", "if", "then",
    "else", "chance", "equal", "in_order", "aside", "mark",
)  # fmt: skip


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    end: int
    word: str  # In lower case, with contractions undone.
    classes: frozenset[str] = frozenset()
    stem: str = ""  # Empty for numbers and words of grammar.
    is_negative: bool = False  # By its own form: "unsound", "non-spam", "fails".
    quantity: Quantity | None = None

    def is_a(self, *names: str) -> bool:
        return not self.classes.isdisjoint(names)

    @property
    def value(self) -> float:
        return self.quantity.value if self.quantity else 0.0


Tokens = tuple[Token, ...]


def tokenise(text: str) -> Tokens:
    plain = text.replace("’", "'")
    tokens: list[Token] = []
    position = 0
    for quantity in find_quantities(text):
        if _is_number(quantity, plain):
            tokens += _words(plain, position, quantity.start)
            if tokens and tokens[-1].word in _BOUNDS and text[tokens[-1].end : quantity.start] in ("", " "):
                tokens[-1] = replace(tokens[-1], classes=tokens[-1].classes | {"evasion"})
            tokens.append(_number(quantity, tokens[-1] if tokens else None))
            position = quantity.end
    tokens += _words(plain, position, len(plain))
    return tuple(_with_letter_names(_with_units(tokens)))


def having(tokens: Iterable[Token], *names: str) -> Tokens:
    return tuple(token for token in tokens if token.is_a(*names))


def first_index(tokens: Tokens, *names: str) -> int:
    """Where the first token of these classes stands, or the length if there is none."""
    return next((index for index, token in enumerate(tokens) if token.is_a(*names)), len(tokens))


def within(tokens: Tokens, start: int, end: int) -> Tokens:
    return tuple(token for token in tokens if start <= token.start < end)


def _is_number(quantity: Quantity, text: str) -> bool:
    """Words such as "one" and "twice" are left to the lexicon, unless they are plainly a chance."""
    following = text[quantity.end : quantity.end + 8].lower()
    if re.fullmatch(r"\W?000", quantity.text):  # The "$000s" of a heading.
        return False
    if quantity.is_incidental:
        is_share = quantity.form == "ratio" and following.startswith((" of ", " the ", " chance"))
        return is_share or bool(re.match("coin|toss", quantity.text, re.IGNORECASE))
    return True


def _number(quantity: Quantity, previous: Token | None) -> Token:
    token = Token(quantity.text, quantity.start, quantity.end, quantity.text.lower(), quantity=quantity)
    is_adjacent = previous is not None and previous.end + 1 == quantity.start
    if previous and is_adjacent and previous.is_a("label") and re.fullmatch("[1-9]|[A-Z][a-z]+", quantity.text):
        return replace(token, classes=frozenset({"name"}), stem=token.word)
    is_share = quantity.form in ("percent", "ratio")
    is_decimal = quantity.form == "plain" and 0 < quantity.value < 1 and not quantity.is_signed
    return replace(token, classes=frozenset({"number", "share" if is_share or is_decimal else "amount"}))


def _words(text: str, start: int, end: int) -> Iterator[Token]:
    pieces = list(_PIECE.finditer(text, start, end))
    keys = [_CLIPPED.get(piece[0].lower(), piece[0].lower()) for piece in pieces]
    index = 0
    while index < len(pieces):
        size = 1
        for length in range(min(_LONGEST_PHRASE, len(pieces) - index), 1, -1):
            if " ".join(keys[index : index + length]).replace("-", " ") in classes():
                is_one_line = "\n" not in text[pieces[index].start() : pieces[index + length - 1].end()]
                is_motion = keys[index] == "going" and "be" not in classes().get(
                    keys[index - 1], ()
                )  # "Going to court".
                size = max(size, length if is_one_line and not is_motion else 1)
        first, last = pieces[index].start(), pieces[index + size - 1].end()
        yield _word(text[first:last], first, " ".join(keys[index : index + size]))
        index += size


def _word(text: str, start: int, word: str) -> Token:
    known = classes().get(word.replace("-", " ") if len(word) > 2 else word, frozenset())
    token = Token(text, start, start + len(text), word, known)
    if not any(character.isalnum() for character in word):
        return replace(token, classes=known | {"mark"})
    if token.is_a(*GRAMMAR) or (word == "one" and text != "One"):
        return token
    root, is_negative = word, False
    if not known and (negative := _NEGATIVE.fullmatch(word)):
        root, is_negative = negative[1] or negative[2], True
        known = classes().get(root, frozenset()) & {"ill", "well", "positive", "verdict", "detect", "cover"}
        known |= {"limit"} if root in ("likely", "certain", "known", "sure") else set()
    stem, is_opposite = opposites().get(root) or (
        " ".join(_stem(_PAST.get(part, part)) for part in root.split()),
        False,
    )
    stem = word if token.is_a("most", "least") else stem  # "Higher" is not "high".
    return replace(token, classes=known, stem=stem, is_negative=is_negative != is_opposite)


def _stem(word: str) -> str:
    stem = word.replace("our", "or")
    for _ in ("plural", "ending", "root"):
        stem = _SUFFIX.sub("", stem, count=1)
    return re.sub(r"(?<=\w\w)(\w)\1$", r"\1", stem)


def _with_units(tokens: list[Token]) -> list[Token]:
    """An unknown word that follows three or more numbers is their unit: "pesos", "cans"."""
    nouns = Counter(after.word for token, after in pairwise(tokens) if token.is_a("amount") and not after.classes)
    return [replace(t, classes=frozenset({"unit"})) if nouns[t.word] > 2 and not t.classes else t for t in tokens]


def _with_letter_names(tokens: list[Token]) -> Iterator[Token]:
    """The A of "Plan A" is a name, and so is the I of "Urn I"."""
    for index, token in enumerate(tokens):
        before = tokens[index - 1] if index else None
        after = tokens[index + 1] if index + 1 < len(tokens) else None
        follows_word = before is not None and before.end + 1 == token.start and before.word not in ".?!:-•)"
        stands_alone = after is None or after.is_a("be", "have", "joiner", "helper") or after.word in ":,)|"
        has_verb = after is not None and after.is_a("gain", "loss", "pay") and after.word.endswith("s")
        is_a = token.text == "A" and (follows_word or stands_alone or has_verb)
        is_i = token.text == "I" and before is not None and follows_word and before.is_a("label")
        is_letter = len(token.text) == 1 and token.text.isupper() and token.text not in "AI"
        if (
            is_a
            or is_i
            or (is_letter and (token.text != "P" or (follows_word and after is not None and after.word != "(")))
        ):
            yield replace(token, classes=frozenset({"name"}), stem=token.word)
        else:
            yield token
