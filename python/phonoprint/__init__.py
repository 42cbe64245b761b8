"""Recognise speakers by how they pronounce and phrase things.

`compare` weighs two recordings against a few references, and `describe` measures any. `run`, `privacy` and
`train` take a config, and a `Store` judges new speech. `count`, `count_posteriors`, `metrics` and
the module `phonoprint.estimators` are the parts by themselves.
"""

from pathlib import Path

from . import _native
from .counts import Counts, count, count_posteriors
from .description import Description, describe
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
from .store import CaseReport, Examiner, Identification, Linking, Store, Verdict, Verdicts, adapt, compare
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
    "Description",
    "Error",
    "Examiner",
    "File",
    "FitError",
    "Identification",
    "Linking",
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
    "Verdicts",
    "adapt",
    "check",
    "compare",
    "count",
    "count_posteriors",
    "describe",
    "init",
    "metrics",
    "privacy",
    "run",
    "train",
    "turns",
]

# The package carries Sphinx's US English acoustic model, so that recordings need nothing else installed.
_native.also_find_models_in(Path(__file__).with_name("models"))
