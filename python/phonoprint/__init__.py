"""Recognise speakers by how they pronounce and phrase things.

`compare` weighs two recordings against a few references. `run`, `privacy` and `train` take a config, and a
`Store` judges new speech. `count`, `count_posteriors`, `metrics` and
the module `phonoprint.estimators` are the parts by themselves.
"""

from importlib.util import find_spec
from pathlib import Path

from . import _native
from .counts import Counts, count, count_posteriors
from .errors import (
    BadFileError,
    ConfigError,
    Error,
    FitError,
    MissingError,
    OutputError,
    RefusedError,
    RequestError,
    SetupError,
    StoreError,
)
from .experiment import Audit, Outcome, Result, check, init, privacy, run
from .measures import Costs, Metrics, metrics
from .records import Answer, Page, PagedAnswer, Plot, Record
from .speaker_turns import Turn, turns
from .speech import Audio, File, Text
from .store import CaseReport, Identification, Store, Verdict, adapt, compare
from .training import Side, train

__version__: str = _native.VERSION
__all__ = [
    "Answer",
    "Audio",
    "Audit",
    "BadFileError",
    "CaseReport",
    "ConfigError",
    "Costs",
    "Counts",
    "Error",
    "File",
    "FitError",
    "Identification",
    "Metrics",
    "MissingError",
    "Outcome",
    "OutputError",
    "Page",
    "PagedAnswer",
    "Plot",
    "Record",
    "RefusedError",
    "RequestError",
    "Result",
    "SetupError",
    "Side",
    "Store",
    "StoreError",
    "Text",
    "Turn",
    "Verdict",
    "adapt",
    "check",
    "compare",
    "count",
    "count_posteriors",
    "init",
    "metrics",
    "privacy",
    "run",
    "train",
    "turns",
]

# An environment that is not activated, as a notebook's seldom is, shows in no variable.
_sphinx = find_spec("pocketsphinx")
if _sphinx and _sphinx.origin:
    _native.also_find_models_in(Path(_sphinx.origin).with_name("model"))
