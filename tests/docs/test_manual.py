"""The manual's examples run and print what it shows, and its links lead somewhere.

Pages with examples in Python need pandas, so tests/python/test_docs.py runs those.
"""

import re

import pytest
from building import unless_sanitized
from manual import FENCE, PAGES, check_output, pages_to_run, run_page


@unless_sanitized
@pytest.mark.parametrize("page", pages_to_run(with_python=False), ids=lambda page: page.name)
def test_examples_run(page, tmp_path):
    run_page(page, tmp_path)


def prose(page):
    return FENCE.sub("", page.read_text())


def anchors(page):
    headings = re.findall(r"^#+ (.+)", prose(page), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_resolve(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose(page)):
        target = page.parent / name if name else page
        assert target.exists(), name
        assert not anchor or anchor in anchors(target), f"{name}#{anchor}"


@pytest.mark.parametrize(
    "shown",
    ["error 31.0% in 0.5 s", "error 15.2%", "loss 15.2% ...", "done\nerror ...", "x2 ..."],
    ids=["another number", "half a line", "another word", "another order", "another name"],
)
def test_other_output_than_the_page_shows_is_noticed(shown):
    printed = "x1  yes\nerror  15.2% in 0.5 s\ndone\n"
    check_output(printed, "error 15.0% ...\n...\ndone")
    with pytest.raises(AssertionError, match="the page shows"):
        check_output(printed, shown)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("```sh\nmoot fit nothing\necho passed\n```", "this example failed"),
        ("```sh\necho 'moot: warning: hidden'\n```", "does not show"),
        ("```json\n{}\n```", "the name of its file"),
        ("```json\n// system.json\n{}\n```", "never uses system.json"),
        ("- ```sh\n  true\n  ```", "unknown form"),
    ],
)
def test_an_example_that_fails_or_would_not_run_is_noticed(text, message, tmp_path):
    page = tmp_path / "page.md"
    page.write_text(text)
    with pytest.raises(AssertionError, match=message):
        run_page(page, tmp_path)
