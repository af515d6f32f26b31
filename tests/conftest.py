import os
from pathlib import Path

import pytest
from program import Program


@pytest.fixture
def moot(tmp_path):
    """The built program, run in a scratch folder."""
    return Program(tmp_path)


@pytest.fixture
def public_data():
    """The folder of public data sets, with batch/, raw/ and streams/."""
    folder = os.environ.get("MOOT_DATA_DIR")
    if not folder or not Path(folder).is_dir():
        pytest.skip("needs the public data sets: set MOOT_DATA_DIR")
    return Path(folder).resolve()
