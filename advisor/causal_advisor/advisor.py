"""The Advisor: the one object that every interface is a shell on."""

from collections.abc import Sequence
from os import PathLike

import causal_tools
from causal_advisor.advice.assembly import Progress, advise
from causal_advisor.advice.model import Advice, Provenance
from causal_advisor.advice.replay import load_advice, recomputed
from causal_advisor.conversation import Conversation
from causal_advisor.reading.llm.protocol import LanguageModel
from causal_advisor.reading.reader import Outcome
from causal_advisor.reading.replies import Context
from causal_advisor.settings import Settings, settings_from
from causal_tools import Problem, ProblemError

Model = Problem | str | PathLike[str]


class Advisor:
    """Reads with `llm` if one is given; else with the LLM that the settings name; else with the built-in reader.

    `progress` is told of each stage of long work. Bad input raises ProblemError, and a failed LLM raises ServiceError.
    """

    def __init__(
        self, settings: Settings | None = None, *, llm: LanguageModel | None = None, progress: Progress | None = None
    ) -> None:
        self._settings, self._llm = settings, llm
        self._progress: Progress = progress or (lambda stage: None)

    @property
    def uses_an_llm(self) -> bool:
        return self._llm is not None or (self._settings or settings_from()).uses_an_llm

    def ask(self, text: str, data: object = None, model: Model | None = None) -> Advice:
        """Advise on a problem in plain words, or on a question about a given model."""
        return self.conversation(data, model).ask(text)

    def conversation(self, data: object = None, model: Model | None = None) -> Conversation:
        _refuse(data)
        return Conversation(self._read, self._progress, None if model is None else self._problem(model))

    def solve(
        self, model: Model | None = None, query: str | Sequence[str] | None = None, data: object = None
    ) -> Advice:
        """Advise on a model, with no LLM. With no query, the model's own questions are answered, or else `best`."""
        _refuse(data)
        if model is None:
            raise ProblemError("there is nothing to solve. Give a problem file or a network file.")
        problem = self._problem(model)
        if query is not None:
            problem = problem.model_copy(update={"questions": (query,) if isinstance(query, str) else tuple(query)})
        return advise(problem, Provenance(reader="file"), self._progress)

    def replay(self, advice: Advice | str | PathLike[str]) -> Advice:
        """Recompute advice, or its saved JSON, with no LLM."""
        return recomputed(advice if isinstance(advice, Advice) else load_advice(advice), self._progress)

    def _problem(self, model: Model) -> Problem:
        self._progress("Loading the model")
        return causal_tools.check(model) if isinstance(model, Problem) else causal_tools.load(model)

    def _read(self, message: str, context: Context) -> Outcome:
        # Each reader is imported on first use: LangChain alone takes longer than a whole answer without it.
        if not self.uses_an_llm:
            from causal_advisor.reading.builtin.reader import read_by_rules

            return read_by_rules(message, context)
        from causal_advisor.reading.llm.agent import read_twice

        if self._llm is None:
            from causal_advisor.reading.llm.openai_chat import OpenAIChat

            self._llm = OpenAIChat(self._settings or settings_from())
        return read_twice(self._llm, message, context, self._progress)


def _refuse(data: object) -> None:
    if data is not None:
        raise ProblemError("no tool reads a table of data. Paste a small table into the text, or state its numbers.")
