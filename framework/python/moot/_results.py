"""The results of a study: a data frame that carries its report."""

import json
import os
from typing import Any

import numpy as np
import pandas

from . import _library as c
from ._calls import call
from ._host import FilePath
from ._pages import in_a_frame, page_of


class Results(pandas.DataFrame):  # type: ignore[misc]
    """A row per system, and per data set if there are any. A notebook shows the report; any frame
    that is derived from this one is a plain data frame, and shows as a table."""

    _metadata = ["_json"]
    _json: str

    @classmethod
    def _from_json(cls, text: str) -> "Results":
        whole = json.loads(text)
        rows = whole.get("results") or whole.get("importances") or whole["columns"]
        results = cls(pandas.json_normalize(rows))
        results._json = text
        return results

    @property
    def details(self) -> dict[str, Any]:
        """All that ``--json`` writes."""
        details: dict[str, Any] = json.loads(self._json)
        details.pop("predictions", None)
        return details

    @property
    def predictions(self) -> pandas.DataFrame:
        """The table of ``--predictions``, with labels as texts. `row` counts from 1."""
        folds = json.loads(self._json).get("predictions")
        if folds is None:
            raise c.WrongCall("the answers were not kept; ask for them with predictions=True")
        return pandas.concat(map(_fold_predictions, folds), ignore_index=True)

    @property
    def segments(self) -> pandas.DataFrame:
        """A row for each data set, system and value of the columns of `by`."""
        results = json.loads(self._json)["results"]
        if "segments" not in results[0]:
            raise c.WrongCall("no segments were scored; name their columns with by=")
        return pandas.DataFrame(
            {"data": result["data"], "system": result["system"], **segment}
            for result in results
            for segment in result["segments"]
        )

    def latex(self) -> str:
        """The tables that ``--latex`` writes."""
        out = c.Buffer()
        call(c.lib.moot_report_latex, c.encode(self._json), out)
        return c.decode(c.take(out))

    def save_figures(self, directory: FilePath) -> None:
        """Writes each chart of the report as an SVG file, as ``--figures`` does."""
        call(c.lib.moot_report_figures, c.encode(self._json), c.encode(os.fspath(directory)))

    def report(self, path: FilePath | None = None) -> str:
        """The self-contained page that ``--report`` writes; with `path` it is also saved."""
        return page_of(self._json, path)

    def _repr_html_(self) -> str:
        return in_a_frame(self.report())


def _fold_predictions(fold: dict[str, Any]) -> pandas.DataFrame:
    labels = np.array([*fold["classes"], None], dtype=object)
    probabilities = np.reshape(fold["probabilities"], (len(fold["rows"]), -1))
    columns = {key: fold[key] for key in ("data", "system", "repeat", "fold")}
    columns |= {"row": fold["rows"], "class": labels[fold["labels"]]}
    columns["prediction"] = labels[fold["answers"]]
    columns |= {f"p_{label}": p for label, p in zip(labels, probabilities.T, strict=False)}
    return pandas.DataFrame(columns | ({"set": fold["sets"]} if fold["sets"] else {}))
