"""Ask a tool the same question under many sets of inputs."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from causal_tools.errors import ProblemError, TooLarge
from causal_tools.factors.work import OutOfWork, metered, spend, work_left
from causal_tools.language.distributions import Draws
from causal_tools.problem import Problem
from causal_tools.registry import Query
from causal_tools.tool import Batch, Frame, Response
from causal_tools.verdicts import judged_response, require_one_value, threshold_of

_DRAWS_IN_A_BLOCK = 128  # Fewer than for the answer itself, since every member of a batch needs them all.
_SMALLEST_BATCH = 2
_WORTH_A_FORECAST = 100
_LARGEST_BATCH = 4096


@dataclass(frozen=True)
class Probe:
    problem: Problem
    query: Query
    draws: Draws

    @cached_property
    def frame(self) -> Frame:
        return self.query.tool.frame(self.problem, self.query.question)

    def __call__(self, batch: Batch) -> Response:
        """Under a meter, a batch that would not be finished is not begun."""
        if _size(batch) > _WORTH_A_FORECAST and work_left() < np.inf:
            with suppress(ProblemError):  # Whether there is a fault is for the whole batch to say.
                self._require_enough_work(batch)
        return self._in_parts(batch)

    def _require_enough_work(self, batch: Batch) -> None:
        pairs, one = _size(batch) / 2, self._work_for(batch, 2)
        # Some of a pair's work is shared by the whole batch. A second pair shows how much is not.
        if one * pairs > work_left() and (self._work_for(batch, 4) - one) * pairs > work_left():
            raise OutOfWork

    def _work_for(self, batch: Batch, members: int) -> float:
        with metered(work_left()) as pilot:
            self._in_parts({name: values[:members] for name, values in batch.items()})
        spend(pilot.spent)
        return pilot.spent

    def _in_parts(self, batch: Batch) -> Response:
        size = _size(batch)
        if size <= _LARGEST_BATCH:
            try:
                return self._at_once(batch)
            except TooLarge:
                if size < 2 * _SMALLEST_BATCH:
                    raise
        halves = (slice(None, size // 2), slice(size // 2, None))
        return _joined([self._in_parts({name: values[half] for name, values in batch.items()}) for half in halves])

    def _at_once(self, batch: Batch) -> Response:
        query, draws = self.query, replace(self.draws, size=_DRAWS_IN_A_BLOCK)
        with np.errstate(all="ignore"):  # Members that are improper are marked so, and their arithmetic is ignored.
            response = query.tool.respond(self.problem, query.question, batch, draws)
            rival = query.rival and query.rival.tool.respond(self.problem, query.rival.question, batch, draws)
        if query.comparison is None:
            return response
        if response.regrets:
            require_one_value(self.frame)
        threshold = rival.value if rival else threshold_of(self.problem, query.comparison, batch)
        return judged_response(response, query.comparison.operator, threshold)


def _size(batch: Batch) -> int:
    return len(next(iter(batch.values())))


def _joined(parts: Sequence[Response]) -> Response:
    labels = dict.fromkeys(label for part in parts for label in part.regrets)
    likelihoods = [part.likelihood for part in parts if part.likelihood is not None]
    return Response(
        np.concatenate([part.value for part in parts]),
        {
            label: np.concatenate([part.regrets.get(label, np.full(len(part.value), np.nan)) for part in parts])
            for label in labels
        },
        np.concatenate(likelihoods) if likelihoods else None,
    )


def choices_in(response: Response, favourite: str | None = None) -> list[str | None]:
    """The best choice for each member; None if it is improper. A tie goes to the favourite, and then to the first."""
    labels = sorted(response.regrets, key=lambda label: label != favourite)
    is_best = np.array([*(response.regrets[label] == 0 for label in labels), np.ones(len(response.value), bool)])
    picks = np.where(np.isnan(response.value), len(labels), is_best.argmax(axis=0))
    named = [*labels, None]
    return [named[pick] for pick in picks.tolist()]
