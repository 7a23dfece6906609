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
from causal_tools.from_data import with_table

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
        if model is None:
            return Conversation(
                self._read, self._progress, data=None if data is None else self._problem(None, data).data
            )
        problem = self._problem(model, data)
        return Conversation(self._read, self._progress, problem, problem.data)

    def solve(
        self, model: Model | None = None, query: str | Sequence[str] | None = None, data: object = None
    ) -> Advice:
        """Advise on a model, a table or both, with no LLM. With no query: the model's questions, or else `best`."""
        if model is None and data is None:
            raise ProblemError("there is nothing to solve. Give a problem file, a network file or a table.")
        problem = self._problem(model, data)
        if query is not None:
            problem = problem.model_copy(update={"questions": (query,) if isinstance(query, str) else tuple(query)})
        return advise(problem, Provenance(reader="file"), self._progress)

    def replay(self, advice: Advice | str | PathLike[str], data: object = None) -> Advice:
        """Recompute advice, or its saved JSON, with no LLM. `data` is its table, if that has moved or was a frame."""
        return recomputed(advice if isinstance(advice, Advice) else load_advice(advice), self._progress, data)

    def _problem(self, model: Model | None, data: object) -> Problem:
        self._progress("Loading")
        if model is None:
            return with_table(Problem(), data)
        return (
            causal_tools.check(with_table(model, data))
            if isinstance(model, Problem)
            else causal_tools.load(model, data)
        )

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
