"""Made-up texts and sparse tables, whose classes follow known rules."""

import numpy as np
from scipy import sparse

PRAISE = ["superb", "lovely", "reliable"]
BLAME = ["broken", "awful", "refund"]


def reviews(rows, seed=0, praise=PRAISE, blame=BLAME):
    """Eight of 300 idle words, and one that tells the class."""
    random = np.random.default_rng(seed)
    idle = ["".join(np.random.default_rng(i).choice(list("aeiklmnt"), 5)) for i in range(300)]
    labels = random.choice(["good", "bad"], rows)
    telling = [random.choice(praise if label == "good" else blame) for label in labels]
    return [" ".join(random.permutation([*random.choice(idle, 8), t])) for t in telling], labels


def counts(rows, classes=3, seed=0, columns=5000):
    """Twenty values a row, in single precision. A third are in columns of the row's own class."""
    random = np.random.default_rng(seed)
    labels = random.integers(classes, size=rows)
    places = random.integers(400, size=(rows, 20))
    places[:, :7] += (places[:, :7] < 150) * 200 * (1 + labels[:, None])
    cells = (np.ones(places.size), (np.repeat(np.arange(rows), 20), places.ravel() * 4 + 1))
    return sparse.csr_matrix(cells, (rows, columns)), labels


def libsvm(matrix, labels):
    pairs = (zip(row.indices.tolist(), row.data.tolist(), strict=True) for row in matrix)
    lines = (" ".join(f"{index}:{value!r}" for index, value in row) for row in pairs)
    return "".join(f"{label} {line}\n" for label, line in zip(labels, lines, strict=True))
