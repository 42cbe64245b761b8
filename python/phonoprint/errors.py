"""The exceptions. Each says what is wrong, where, and what to do."""

from pathlib import Path

# The library names the kind of argument that would cure an error, and these are Python's words for it.
_HINTS = {
    "AllowedCommand": "Store(folder, allow_commands=[token])",
    "Anonymised": "the keyword `anonymised`",
    "Cache": "the keyword `cache`",
    "Channel": "File(path, channel=), or the manifest's column",
    "ExcludeFold": "the keyword `exclude_fold`",
    "Group": "the keyword `group`",
    "Out": "the keyword `out`",
    "References": "the keyword `references` of `compare`, or a store from `adapt`",
    "SameConditions": "the keyword `references` or `same_conditions`, or a store from `adapt`",
    "SpeakerLabel": "File(path, speaker_label=), or the manifest's column",
    "Stream": "File(path, stream=)",
    "System": "the keyword `system`",
    "Tier": "File(path, tier=), or the stream's key",
}


class Error(Exception):
    """Anything that phonoprint refuses. `path` and `line` blame a file, where one is to blame."""

    path: Path | None = None
    line: int | None = None
    score: float | None = None
    """Where a comparison has a score but no sound ratio, that score."""

    @classmethod
    def _from_native(
        cls, message: str, path: Path | None, line: int | None, argument: str | None, score: float | None
    ) -> "Error":
        error = cls(f"{message}\nhint: give {_HINTS[argument]}" if argument in _HINTS else message)
        error.path, error.line, error.score = path, line, score
        return error


class ConfigError(Error, ValueError):
    """The config is wrong, or does not fit the manifest and the lists."""


class BadFileError(Error, ValueError):
    """A file is damaged, is unfit for its stream, or changed while it was being read."""


class MissingError(Error, FileNotFoundError):
    """A file does not exist, or has nothing for an utterance."""


class FitError(Error):
    """A system cannot be fitted on this background, or cannot score a side."""


class RefusedError(Error):
    """The speech can be read, but no sound ratio can be given for it."""


class RequestError(Error, ValueError):
    """The call names a speaker, group or stream that does not exist, or asks the impossible."""


class StoreError(Error):
    """A store is absent, damaged or too new."""


class OutputError(Error, OSError):
    """Something cannot be written."""


class SetupError(Error):
    """The machine lacks something, such as a program, a model or temporary space."""
