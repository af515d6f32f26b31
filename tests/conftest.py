import os
from pathlib import Path

import pytest
from program import BUILD, Program


@pytest.fixture
def moot(tmp_path):
    """The built program, run in a scratch folder."""
    return Program(tmp_path)


@pytest.fixture
def public_data():
    """The folder of public data sets, with batch/, raw/, streams/ and tables/."""
    folder = os.environ.get("MOOT_DATA_DIR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the public data sets: set MOOT_DATA_DIR")
    return Path(folder).resolve()


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """With MOOT_REQUIRE_OPTIONAL, a skip for want of something is a failure."""
    report = (yield).get_result()
    if report.skipped and os.environ.get("MOOT_REQUIRE_OPTIONAL") and is_for_want(report):
        report.outcome = "failed"


def is_for_want(report):
    """Such a skip says what it needs."""
    return "Skipped: needs " in str(report.longrepr)


def pytest_terminal_summary(terminalreporter):
    """Lists those tests, for `.ci/run` to repeat once it has installed more."""
    skipped = filter(is_for_want, terminalreporter.stats.get("skipped", []))
    (BUILD / "skipped-tests.txt").write_text("".join(f"{report.nodeid}\n" for report in skipped))
