"""What calls return: the command's JSON with attributes, and plots and pages that a notebook shows."""

from __future__ import annotations

import html
import json
import os
import tempfile
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._work import StrPath
from .errors import OutputError

if TYPE_CHECKING:
    from typing_extensions import Self


class Record(dict[str, Any]):
    """A dict whose keys are attributes too, so `result.eer` is `result["eer"]`."""

    def __getattr__(self, name: str) -> Any:
        try:
            return self[name]
        except KeyError:
            raise AttributeError(f"there is no field {name!r}; the fields are {', '.join(self)}") from None

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self]

    @classmethod
    def _from_json(cls, text: str) -> Self:
        return cls(json.loads(text, object_hook=Record))


@dataclass(frozen=True)
class Plot:
    """A figure."""

    svg: str = field(repr=False)

    def save(self, path: StrPath) -> None:
        """Writes it as an SVG file."""
        _write_atomically(path, ".svg", self.svg)

    def _repr_svg_(self) -> str:
        return self.svg


@dataclass(frozen=True)
class Page:
    """A self-contained web page."""

    html: str = field(repr=False)

    def save(self, path: StrPath) -> None:
        """Writes it as an HTML file that only its owner can read, since it may hold clips and names."""
        _write_atomically(path, ".html", self.html, mode=0o600)

    def _repr_html_(self) -> str:
        # The frame keeps the page's styles out of the notebook.
        content = html.escape(self.html)
        return f'<iframe sandbox srcdoc="{content}" style="width:100%;height:700px;border:0"></iframe>'


class Answer(Record):
    """A store's answer, which prints as the command does."""

    _text: str = ""

    def __str__(self) -> str:
        return self._text

    def _repr_html_(self) -> str:
        return f"<pre>{html.escape(self._text)}</pre>"

    @classmethod
    def _from_native(cls, native: dict[str, Any]) -> Self:
        answer = cls._from_json(native["json"])
        answer._text = native["text"]
        return answer


class PagedAnswer(Answer):
    """An answer that also comes as a web page."""

    page: Page

    def _repr_html_(self) -> str:
        return self.page._repr_html_()

    @classmethod
    def _from_native(cls, native: dict[str, Any]) -> Self:
        answer = super()._from_native(native)
        answer.page = Page(native["html"])
        return answer


def _write_atomically(path: StrPath, ending: str, text: str, mode: int = 0o666) -> None:
    """Only a name with the `ending` is taken, so that a slip cannot overwrite a recording."""
    path = Path(path)
    if path.suffix.lower() != ending:
        raise ValueError(f"give a name that ends in {ending}, not {path.name!r}")
    try:
        with tempfile.TemporaryDirectory(dir=path.parent, prefix=".phonoprint-") as folder:
            whole = Path(folder, path.name)
            whole.touch(mode)
            whole.write_text(text, encoding="utf-8")
            os.replace(whole, path)
    except OSError as error:
        raise OutputError(f"{path}: cannot write there: {error.strerror}; choose another folder") from None
