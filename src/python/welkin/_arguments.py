"""From Python's values to those of the command line."""

import json
import operator
import os
import warnings
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Optional, Union

from ._native import Error

PathLike = Union[str, "os.PathLike[str]"]


def _plain(value: Any) -> Any:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):  # NumPy's numbers and arrays, and tensors.
        return value.tolist()
    raise Error(f"expected a value that JSON can hold, got {value!r}")


def to_json(value: Any) -> str:
    return json.dumps(value, default=_plain)


def path_bytes(path: PathLike) -> bytes:
    encoded = os.fsencode(path)
    if b"\0" in encoded:
        raise Error(f"expected a path without a NUL, got {path!r}")
    return encoded


def whole(name: str, value: Any, most: int = 2**31 - 1) -> int:
    if not hasattr(value, "__index__") or not 0 <= operator.index(value) <= most:
        raise Error(f"{name}: expected a whole number from 0 to {most}, got {value!r}")
    return operator.index(value)


def names(given: Iterable[str]) -> list[str]:
    """One name alone is not taken for its letters."""
    return [given] if isinstance(given, str) else list(given)


def overrides(changes: Optional[Mapping[str, Any]], size: Optional[Sequence[int]] = None,
              quality: Optional[str] = None, samples: Optional[int] = None) -> list[str]:
    pairs = list((changes or {}).items())
    if size is not None:
        if not hasattr(size, "__len__") or len(size) != 2:
            raise Error(f"size: expected (width, height), got {size!r}")
        pairs += zip(("image.width", "image.height"), size)
    pairs += [(path, value) for path, value in (("quality", quality), ("image.samples", samples))
              if value is not None]
    return [f"{path}={to_json(value)}" for path, value in pairs]


def warn(lines: Iterable[str], depth: int = 1) -> None:
    """`depth` counts our own calls between the user's code and this."""
    for line in lines:
        warnings.warn(line, stacklevel=depth + 2)
