"""The results of a study: a data frame that carries its report."""

import html
import json
from pathlib import Path
from typing import Any

import pandas

from . import _library as c
from ._calls import call
from ._host import FilePath


class Results(pandas.DataFrame):  # type: ignore[misc]
    """A row per system, and per data set if there are any. A notebook shows the report; any frame
    that is derived from this one is a plain data frame, and shows as a table."""

    _metadata = ["_json"]
    _json: str

    @classmethod
    def _from_json(cls, text: str) -> "Results":
        results = cls(pandas.json_normalize(json.loads(text)["results"]))
        results._json = text
        return results

    @property
    def details(self) -> dict[str, Any]:
        """All that ``--json`` writes."""
        details: dict[str, Any] = json.loads(self._json)
        return details

    def report(self, path: FilePath | None = None) -> str:
        """The self-contained page that ``--report`` writes; with `path` it is also saved."""
        out = c.Buffer()
        call(c.lib.moot_report_html, c.encode(self._json), out)
        page = c.take(out).decode("utf-8", "replace")
        if path is not None:
            Path(path).write_text(page, encoding="utf-8")
        return page

    def _repr_html_(self) -> str:
        # In a frame of its own, so that its styles and the notebook's leave each other alone.
        return (
            '<iframe title="Moot report" sandbox="allow-scripts" '
            'style="width:100%;height:40em;border:0" '
            f'srcdoc="{html.escape(self.report())}"></iframe>'
        )
