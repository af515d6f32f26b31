"""Small data sets whose right answers a test can work out."""

import numpy as np
from program import column_team

# Markup of a spreadsheet, HTML, Markdown and LaTeX, in a form that can start a file's name.
HOSTILE = r"""=<script>alert(1)<img src=x> "q" 'r' &amp; \input{x}$%#_^~|[a]*`"""


def blobs(moot, name, classes=("a", "b"), rows=200, features=2, seed=0, header=None):
    """Overlapping Gaussian classes."""
    random = np.random.default_rng(seed)
    labels = np.arange(rows) % len(classes)
    x = random.normal(size=(len(classes), features))[labels] + random.normal(size=(rows, features))
    moot.write_csv(name, x, [classes[k] for k in labels], header)
    return name


class Answered:
    """A file whose members' probabilities are columns, so that no training changes them."""

    def __init__(self, moot, name, classes=3, members=3, rows=240, seed=0):
        random = np.random.default_rng(seed)
        self.name = name
        self.labels = random.choice(
            classes, rows, p=np.arange(1, classes + 1) / sum(range(classes + 1))
        )
        skill = np.linspace(1.6, 0.6, members)[:, None, None]
        odds = np.exp(
            random.normal(size=(members, rows, classes)) + skill * np.eye(classes)[self.labels]
        )
        self.probabilities = odds / odds.sum(axis=2, keepdims=True)
        self.votes = self.probabilities.argmax(axis=2)
        header = [f"m{m + 1}_c{k}" for m in range(members) for k in range(classes)]
        cells = np.hstack([random.normal(size=(rows, 1)), *self.probabilities])
        moot.write_csv(name, cells, [f"c{k}" for k in self.labels], ["x", *header, "class"])

        team = column_team(members)
        self.team = moot.write("team", {"team": team, "aggregator": "mean"}).name
        self.singles = [
            moot.write(f"m{m + 1}", {"team": [entry], "aggregator": "mean"}).name
            for m, entry in enumerate(team)
        ]
