"""Fits, saves, loads and runs each general-purpose config on each table in MOOT_DATA_DIR/batch."""

import os
import sys
import tempfile
from pathlib import Path

import numpy as np

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "support"))
from program import Program, Table  # noqa: E402

with tempfile.TemporaryDirectory() as folder:
    moot = Program(Path(folder))
    configs = [name for name in moot.json("plugins")["configs"] if not name.startswith("thesis-")]
    for path in sorted(Path(os.environ["MOOT_DATA_DIR"]).resolve().glob("batch/*.csv")):
        header, *lines = path.read_text().splitlines(keepends=True)
        queries = moot.write("queries.csv", header + "".join(lines[:: 1 + len(lines) // 200]))
        for config in configs:
            moot("fit", config, path, "-o", "model.moot")
            p = Table(moot("predict", "model.moot", queries)).numbers("p_")
            assert (p >= 0).all() and np.allclose(p.sum(axis=1), 1), (config, path.name)
        print(f"{path.name}: {len(configs)} configs give valid probabilities", flush=True)
