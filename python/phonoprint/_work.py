"""How a call is carried out, and how its config is read."""

import json
import os
from collections.abc import Callable, Mapping
from typing import Any

from . import _native
from .errors import ConfigError

StrPath = str | os.PathLike[str]
Config = StrPath | Mapping[str, Any]
Progress = Callable[[str, int, int], object]

_MOST_THREADS = 1024


def work(cache: bool | StrPath, threads: int | None, progress: Progress | None) -> _native.Work:
    if threads is not None and not 1 <= threads <= _MOST_THREADS:
        raise ValueError(f"threads must be from 1 to {_MOST_THREADS}, or None for one on each core")
    if not (progress is None or callable(progress)):
        raise TypeError("progress is a function of a task's name, the items done and their total")
    folder = (os.environ.get("PHONOPRINT_CACHE") or None) if isinstance(cache, bool) else cache
    size = os.environ.get("PHONOPRINT_CACHE_SIZE", "").strip() or None
    return _native.Work(cache is not False, folder, size, threads or 0, progress)


def read_config(config: Config, overrides: Mapping[str, Any] | None) -> _native.Config:
    if not isinstance(config, Mapping):
        return _native.Config.read(
            config, [f"{key}={_toml(value)}" for key, value in (overrides or {}).items()]
        )
    if overrides:
        raise ValueError("overrides are only for a config file; put those keys in a config")
    return _native.Config.from_json(to_json(_without_none(config)))


def to_json(value: object) -> str:
    try:
        return json.dumps(value, default=_plain, allow_nan=False, ensure_ascii=False)
    except (TypeError, ValueError) as error:
        raise ConfigError(
            f"a config holds only text, paths, finite numbers, lists and dicts: {error}"
        ) from None


def _without_none(table: Mapping[str, Any]) -> dict[str, Any]:
    """A key that is None is not set."""
    return {
        key: _without_none(own) if isinstance(own, Mapping) else own
        for key, own in table.items()
        if own is not None
    }


def _plain(value: Any) -> object:
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    if isinstance(value, Mapping):
        return dict(value)
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"{value!r} is none of them")


def _toml(value: object) -> str:
    """Only TOML's tables are written otherwise than JSON's."""
    if isinstance(value, Mapping):
        return "{" + ", ".join(f"{to_json(key)} = {_toml(own)}" for key, own in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(_toml, value)) + "]"
    return to_json(value)
