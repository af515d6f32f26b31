"""What some tests need beyond the packages that `./run test` installs."""

import importlib
import os

import pytest
from program import BUILD

ONNX_PLUGIN = BUILD / "lib/moot/plugins/moot-onnx.so"


def lacking(what):
    """Skips the test, or fails it where everything is meant to be there."""
    if os.environ.get("MOOT_REQUIRE_OPTIONAL"):
        pytest.fail(f"needs {what}")
    pytest.skip(f"needs {what}; .ci/run has it", allow_module_level=True)


def need(module):
    try:
        return importlib.import_module(module)
    except ImportError:
        return lacking(f"the Python module {module}")


def need_onnx_plugin():
    if not ONNX_PLUGIN.exists():
        lacking("the onnx plugin, which is built when MOOT_ONNXRUNTIME_ROOT is set")


def need_parquet_module():
    if not (BUILD / "lib/moot/moot-parquet.so").exists():
        lacking("the Parquet module, which is built when MOOT_ARROW_ROOT is set")
