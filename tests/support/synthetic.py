"""Random data, and teams whose outputs are columns, so that NumPy can work out every answer."""

import numpy as np
from program import column_team

# Markup of a spreadsheet, HTML, Markdown and LaTeX, in a form that can start a file's name.
HOSTILE = r"""=<script>alert(1)<img src=x> "q" 'r' &amp; \input{x}$%#_^~|[a]*`"""


def blobs(rows, features=4, classes=3, seed=0, gap=1.5):
    """Overlapping Gaussian classes numbered from 0; each seed draws from the same population."""
    rng = np.random.default_rng(seed)
    labels = rng.permutation(rows) % classes
    centres = gap * np.random.default_rng(99).normal(size=(classes, features)) / 2
    return centres[labels] + rng.normal(size=(rows, features)), labels


def write_blobs(moot, name, classes=("a", "b"), rows=200, features=2, seed=0, header=None):
    x, labels = blobs(rows, features, len(classes), seed, gap=2)
    moot.write_csv(name, x, [classes[k] for k in labels], header)
    return name


def softmax(scores):
    degrees = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return degrees / degrees.sum(axis=-1, keepdims=True)


class Outputs:
    """Rows with features `x`, labels `y` and members' degrees `p` (rows x members x classes, NaN
    where a member abstains), written as a file."""

    def __init__(self, moot, name, rows, seed, members=6, classes=3, abstain=0.0, p=None, y=None):
        rng = np.random.default_rng(seed)
        self.x, self.y = blobs(rows, 2, classes, seed)
        self.y = self.y if y is None else np.asarray(y)
        if p is None:
            truth = np.eye(classes)[self.y][:, None]
            p = softmax(truth + 1.2 * rng.normal(size=(rows, members, classes)))
            p[rng.random((rows, members)) < abstain] = np.nan
        self.p = np.asarray(p, float)
        _, members, classes = self.p.shape
        self.answered = ~np.isnan(self.p[:, :, 0])
        self.votes = np.where(self.answered, np.nan_to_num(self.p).argmax(axis=2), -1)
        self.hits = self.votes == self.y[:, None]
        names = [f"m{m + 1}_{k}" for m in range(members) for k in range(classes)]
        cells = np.hstack([self.x, self.p.reshape(rows, -1)])
        self.path = moot.write_csv(name, cells, self.y, ["x1", "x2", *names, "class"])
        self.team = column_team(members)

    def system(self, aggregator, confidence=None):
        return {
            "team": self.team,
            "scale": "none",
            "confidence": confidence,
            "aggregator": aggregator,
        }
