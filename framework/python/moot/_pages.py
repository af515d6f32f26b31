"""A report of the library as a page, for a file or for a notebook."""

import html
from pathlib import Path

from . import _library as c
from ._calls import call
from ._host import FilePath


def page_of(results: str, path: FilePath | None = None) -> str:
    """Renders the JSON of a command. With `path`, the page is also saved."""
    out = c.Buffer()
    call(c.lib.moot_report_html, c.encode(results), out)
    page = c.take(out).decode("utf-8", "replace")
    if path is not None:
        Path(path).write_text(page, encoding="utf-8")
    return page


def in_a_frame(page: str) -> str:
    """Puts the page in a frame, so that its styles and a notebook's leave each other alone."""
    return (
        '<iframe title="Moot report" sandbox="allow-scripts" '
        'style="width:100%;height:40em;border:0" '
        f'srcdoc="{html.escape(page)}"></iframe>'
    )
