"""Keep what was derived from a frozen object for as long as the object lives."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar
from weakref import finalize

Frozen = TypeVar("Frozen")
Derived = TypeVar("Derived")


def remembered(derive: Callable[[Frozen], Derived]) -> Callable[[Frozen], Derived]:
    """Cache by identity: hashing a large model would cost more than a query on it."""
    results: dict[int, Any] = {}

    @wraps(derive)
    def recall(frozen: Frozen) -> Derived:
        if id(frozen) not in results:
            derived = derive(frozen)
            # An object that is its own result must not be kept alive by its own entry.
            results[id(frozen)] = None if derived is frozen else derived
            finalize(frozen, results.pop, id(frozen), None)
        kept = results[id(frozen)]
        result: Derived = frozen if kept is None else kept  # type: ignore[assignment]
        return result

    return recall
