"""Keeping packages open while one thread reads many of their members."""

import threading
from collections.abc import Callable, Hashable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from typing import Any, BinaryIO, TypeVar

Value = TypeVar("Value")


class _Hold(threading.local):
    values: dict[Hashable, Any] | None = None
    files: ExitStack


_hold = _Hold()


@contextmanager
def holding() -> Iterator[None]:
    with ExitStack() as _hold.files:
        _hold.values = {}
        try:
            yield
        finally:
            _hold.values = None


def held(key: Hashable, make: Callable[[], Value]) -> Value:
    if _hold.values is None:
        return make()
    if key not in _hold.values:
        _hold.values[key] = make()
    value: Value = _hold.values[key]
    return value


def held_open(key: Hashable, open_file: Callable[[], BinaryIO]) -> AbstractContextManager[BinaryIO]:
    if _hold.values is None:
        return open_file()
    return nullcontext(held(key, lambda: _hold.files.enter_context(open_file())))
