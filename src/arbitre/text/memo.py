"""What is worked out once for a document or an index, and goes when that does."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

_Owner = TypeVar("_Owner")
_Result = TypeVar("_Result")


def once_each(function: Callable[[_Owner], _Result]) -> Callable[[_Owner], _Result]:
    """Cache a function of one object, without keeping that object alive. The result must not refer to it."""
    results: WeakKeyDictionary[_Owner, _Result] = WeakKeyDictionary()

    @wraps(function)
    def cached(owner: _Owner) -> _Result:
        if owner not in results:
            results[owner] = function(owner)
        return results[owner]

    return cached
