"""XML whose elements know their line. Entities and outside references are refused."""

from collections.abc import Collection
from dataclasses import dataclass, field
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import DefusedXMLParser, ParseError

from causal_tools.errors import ProblemError

MAX_DEPTH = 100


@dataclass(frozen=True)
class Element:
    """Tags and attribute names are in lower case, without a namespace."""

    tag: str
    attributes: dict[str, str]
    line: int
    children: list["Element"] = field(default_factory=list)
    pieces: list[str] = field(default_factory=list)

    @property
    def text(self) -> str:
        self.allow(())
        return "".join(self.pieces).strip()

    def all(self, tag: str) -> list["Element"]:
        return [child for child in self.children if child.tag == tag]

    def optional(self, tag: str) -> "Element | None":
        found = self.all(tag)
        if len(found) > 1:
            raise found[1].fault(f"<{self.tag}> has a second <{tag}>. Keep one.")
        return found[0] if found else None

    def one(self, tag: str) -> "Element":
        if not (found := self.optional(tag)):
            raise self.fault(f"<{self.tag}> has no <{tag}>. Add it.")
        return found

    def words(self, tag: str) -> tuple[str, ...]:
        return tuple(found.text.split()) if (found := self.optional(tag)) else ()

    def allow(self, tags: Collection[str]) -> None:
        """Refuse other children, since skipping one could change the model."""
        for child in self.children:
            if child.tag not in tags:
                allowed = ", ".join(f"<{tag}>" for tag in tags) or "text"
                raise child.fault(f"<{child.tag:.80}> is not supported in <{self.tag}>. Use only {allowed}.")

    def fault(self, message: str) -> ProblemError:
        return ProblemError(f"line {self.line}: {message}")


class _Builder:
    def __init__(self) -> None:
        self.parser = DefusedXMLParser(target=self)
        self.open = [Element("", {}, 0)]

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        named = {name.lower(): value.strip() for name, value in attributes.items()}
        element = Element(tag.rpartition("}")[2].lower(), named, self.parser.parser.CurrentLineNumber)
        if len(self.open) > MAX_DEPTH:
            raise element.fault(f"elements nest over {MAX_DEPTH} deep. Check that each is closed.")
        self.open[-1].children.append(element)
        self.open.append(element)

    def data(self, text: str) -> None:
        self.open[-1].pieces.append(text)

    def end(self, tag: str) -> None:
        self.open.pop()


def parse_xml(content: bytes, root: str) -> Element:
    builder = _Builder()
    try:
        builder.parser.feed(content)
        builder.parser.close()
    except ParseError as error:
        line, column = error.position
        raise ProblemError(
            f"line {line}, column {column + 1}: not valid XML ({ErrorString(error.code)}). Check that the file is "
            "complete, starts with its first tag, has &lt; and &amp; for < and & in text, and is saved as UTF-8."
        ) from None
    except DefusedXmlException:
        raise ProblemError("the XML declares entities, which are refused. Write their text out in place.") from None
    except ProblemError:
        raise
    except (LookupError, ValueError) as error:
        raise ProblemError(f"line 1: cannot read the declared encoding ({error}). Save the file as UTF-8.") from None
    [found] = builder.open[0].children
    if found.tag != root:
        raise found.fault(
            f"got <{found.tag:.80}> where <{root}> should be. "
            "XMLBIF starts with <BIF> and is named .xml; a GeNIe file starts with <smile> and is named .xdsl."
        )
    return found
