"""The updaters and the online baselines, against their equations and against exact posteriors."""

import numpy as np
import pytest
from program import Table, provided
from scipy.integrate import quad
from scipy.optimize import minimize
from scipy.special import expit, log_expit
from synthetic import Outputs, softmax


def stream(moot, rows, aggregator, *flags):
    """The issued probabilities and the final figures."""
    system = moot.write("s.json", rows.system(aggregator))
    output = moot("stream", system, rows.path, "-o", "-", "--checkpoint", "end.moot", *flags)
    figures = moot.json("inspect", "end.moot")["figures"]
    return Table(output).numbers("p_"), {f["name"]: (f["value"], f["deviation"]) for f in figures}


def logistic(updater, mean="zero", variance=0.2, **more):
    prior = {"mean": mean, "variance": variance}
    return {
        "type": "dynamic_logistic",
        "intercept": False,
        "prior": prior,
        "updater": updater,
        **more,
    }


def log_ratios(rows):
    """rows x classes x members."""
    p = np.nan_to_num(rows.p).transpose(0, 2, 1) + 0.01
    return np.log(p / p[:, :1])


@pytest.mark.parametrize("q", [1e-6, 0.3, 1.43, 1.45, 9, 400, 1e5])
def test_moment_matching_stays_accurate_for_any_variance(moot, q):
    """One row with eta = 1, so that the belief is that about the log-odds."""
    rows = Outputs(moot, "a.csv", 1, 0, p=[[[0, 1]]], y=[1], classes=2)
    for f in (0.4, -3, 25, -25, -q / 2, -0.8 * q):
        updater = {"type": "moment_matching", "variance": 0}
        issued, figures = stream(moot, rows, logistic(updater, [f], q, link="difference"))

        def log_density(x, f=f):
            return log_expit(x) - (x - f) ** 2 / (2 * q)

        mode = minimize(lambda x: -log_density(x[0]), [np.clip(0, f, f + q)], method="Powell").x[0]
        reach = 12 * q**0.5
        ends = sorted(
            {mode - reach, mode, mode + reach, *np.clip([-40, 0, 40], mode - reach, mode + reach)}
        )

        def moment(n, mode=mode, ends=ends):
            def term(x):
                return (x - mode) ** n * np.exp(log_density(x) - log_density(mode))

            return sum(quad(term, a, b)[0] for a, b in zip(ends, ends[1:], strict=False))

        mass, first, second = moment(0), moment(1), moment(2)
        deviation = (second / mass - (first / mass) ** 2) ** 0.5
        expected = mass * np.exp(log_density(mode)) / (2 * np.pi * q) ** 0.5
        assert issued[0, 1] == pytest.approx(expected, rel=1e-4, abs=1e-300)
        assert figures["member_1"] == pytest.approx(
            (mode + first / mass, deviation), abs=1e-4 * deviation
        )


class Filter:
    """A Gaussian belief, updated in weight space: another route than the plugin's."""

    def __init__(self, size, v, one_step=False):
        self.m, self.c, self.v, self.one_step = np.zeros(size), 0.2 * np.eye(size), v, one_step

    def observe(self, z, age=0):
        self.c = self.c + self.v * np.eye(len(self.m))
        gaps = z - z[(z @ self.m).argmax()]
        spread = np.einsum("ki,ij,kj->k", gaps, self.c + age * self.v * np.eye(len(self.m)), gaps)
        return softmax(gaps @ self.m / np.sqrt(1 + np.pi * spread / 8))

    def learn(self, z, y):
        precision, b = np.linalg.inv(self.c), self.m
        for _ in range(1 if self.one_step else 200):
            p = softmax(z @ b)
            hessian = precision + z.T @ (np.diag(p) - np.outer(p, p)) @ z
            step = np.linalg.solve(hessian, z[y] - p @ z - precision @ (b - self.m))
            b = b + step * (1 if self.one_step else 0.3)
        self.m, self.c = b, np.linalg.inv(hessian)


@pytest.mark.parametrize("name", ["gaussian", "laplace"])
def test_several_classes_with_intercepts_and_abstentions(moot, name):
    rows = Outputs(moot, "a.csv", 40, 1, members=3, classes=4, abstain=0.2)
    eta = np.concatenate([log_ratios(rows), np.tile(np.eye(4)[:, 1:], (40, 1, 1))], axis=2)
    issued, _ = stream(moot, rows, logistic({"type": name, "variance": 0.001}, intercept=True))
    peer = Filter(6, 0.001, one_step=name == "gaussian")
    for z, y, ours in zip(eta, rows.y, issued, strict=True):
        assert ours == pytest.approx(peer.observe(z), abs=1e-6)
        peer.learn(z, y)


@pytest.mark.parametrize("delay", [0, 3])
def test_adaptive_mixes_its_filters_by_the_predictions_they_issued(moot, delay):
    rows = Outputs(moot, "a.csv", 40, 1, members=3)
    eta, variances = log_ratios(rows), [0, 0.01, 0.1]
    issued, _ = stream(
        moot, rows, logistic({"type": "adaptive", "variances": variances}), "--delay", delay
    )
    bank, shares, history = [Filter(3, v) for v in variances], np.full(3, 1 / 3), []
    for t in range(40):
        history.append(np.array([f.observe(eta[t], delay if t > delay else 0) for f in bank]))
        assert issued[t] == pytest.approx(shares @ history[t], abs=1e-6)
        if (due := t - delay) >= 0:
            shares = shares * history[due][:, rows.y[due]] ** (1 / (delay + 1))
            shares = (shares / shares.sum() * (due + 1) + 1 / 3) / (due + 2)
            for member in bank:
                member.learn(eta[due], rows.y[due])


def test_dglm_in_closed_form(moot):
    rows = Outputs(moot, "a.csv", 50, 1, members=1, classes=2)
    issued, _ = stream(moot, rows, logistic({"type": "dglm", "moments": "approximate"}))
    m, c = 0, 0.2
    for eta, y, ours in zip(log_ratios(rows)[:, 1, 0], rows.y, issued, strict=True):
        f, q = m * eta, (c + 0.005) * eta**2
        r, s = (1 + np.exp(f)) / q, (1 + np.exp(-f)) / q
        assert ours[1] == pytest.approx(r / (r + s))
        m, c = np.log((r + y) / (s + 1 - y)) / eta, (1 / (r + y) + 1 / (s + 1 - y)) / eta**2


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"proposal": "walk"},
        {"constraint": "nonnegative"},
        {"penalty": "exponential", "gamma": 0.3},
        {"penalty": "power", "gamma": 0.02},
        {"pseudo_observations": [0.8, 0.1]},
        {"variance": "unknown"},
        {"variance": "varying"},
    ],
    ids=str,
)
def test_particles_follow_the_exact_filter_on_a_grid(moot, options):
    """With one weight, and a coarse grid of variances, the posterior can be held whole."""
    rows = Outputs(moot, "a.csv", 25, 3, members=1, classes=2)
    b = np.arange(-6, 6, 0.04) + 0.02

    def walk(grid, variance, reflect):
        kernel = np.exp(-((grid[:, None] - grid) ** 2) / (2 * variance))
        kernel += reflect * np.exp(-((grid[:, None] + grid) ** 2) / (2 * variance))
        return kernel / kernel.sum(axis=0)

    updater = {"type": "particle", "particles": 50_000, "variance": 0.05} | options
    constraint = updater.pop("constraint", "none")
    b = b[b > 0] if constraint == "nonnegative" else b
    v = np.array([0.05]) if updater["variance"] == 0.05 else np.arange(0.01, 1.4, 0.02)
    prior_v = np.exp(-((v - 0.1) ** 2) / 0.01) + np.exp(-((v + 0.1) ** 2) / 0.01)
    belief = np.outer(prior_v, np.exp(-(b**2) / 0.4))
    walks = np.array([walk(b, variance, constraint == "nonnegative") for variance in v])
    penalties = {"power": np.abs(b), "exponential": np.exp(b**2), None: 1}
    penalty = penalties[options.get("penalty")] ** -options.get("gamma", 0)

    issued, _ = stream(moot, rows, logistic(updater, constraint=constraint))
    for eta, y, ours in zip(log_ratios(rows)[:, 1, 0], rows.y, issued, strict=True):
        if updater["variance"] == "varying":
            belief = walk(v, 0.005, True) @ belief
        belief = np.einsum("vij,vj->vi", walks, belief / belief.sum())
        assert ours[1] == pytest.approx(belief.sum(axis=0) @ expit(b * eta), abs=0.012)
        first = options.get("pseudo_observations", [1, 0])[y]
        belief = belief * expit(-b * eta) ** first * expit(b * eta) ** (1 - first) * penalty


def test_particles_with_several_classes_approach_the_posterior_mean(moot):
    rows = Outputs(moot, "a.csv", 30, 1, members=1)
    _, figures = stream(
        moot, rows, logistic({"type": "particle", "particles": 50_000, "variance": 0})
    )
    b = np.linspace(-3, 3, 601)
    likelihood = softmax(b[:, None, None] * log_ratios(rows)[:, :, 0])[
        :, np.arange(30), rows.y
    ].prod(axis=1)
    assert figures["member_1"][0] == pytest.approx(
        np.average(b, weights=likelihood * np.exp(-(b**2) / 0.4)), abs=0.01
    )


@pytest.mark.parametrize(("name", "share"), [("hedge", 0), ("fixed_share", 0.01)])
def test_exponential_weights(moot, name, share):
    rows = Outputs(moot, "a.csv", 60, 1)
    issued, _ = stream(moot, rows, {"type": name, "rate": 0.5})
    weights = np.full(6, 1 / 6)
    for p, y, ours in zip(rows.p, rows.y, issued, strict=True):
        assert ours == pytest.approx(weights @ p)
        weights = weights * p[:, y] ** 0.5
        weights = (1 - share) * weights / weights.sum() + share / 6


def test_starting_from_validation_replays_its_rows(moot):
    rows = Outputs(moot, "a.csv", 60, 1)
    from_the_start, _ = stream(moot, rows, logistic("laplace"))
    replayed, _ = stream(moot, rows, logistic("laplace"), "--warmup", 20)
    assert (replayed == from_the_start[20:]).all()


@pytest.mark.parametrize("smoothing", [0, 0.01])
@pytest.mark.parametrize("updater", provided("updater"))
def test_certain_and_duplicate_members_are_ordinary(moot, updater, smoothing):
    rng = np.random.default_rng(0)
    y = rng.integers(2, size=3000)
    votes = np.eye(2)[y ^ (rng.random(3000) < 0.1)]
    rows = Outputs(moot, "a.csv", 3000, 0, p=np.stack([votes] * 3, axis=1), y=y, classes=2)
    issued, figures = stream(moot, rows, logistic(updater, "equal", smoothing=smoothing))
    assert issued.sum(axis=1) == pytest.approx(1)
    assert all(figures[f"member_{i}"][1] >= 0 for i in (1, 2, 3))
    if smoothing:
        assert np.mean(issued.argmax(axis=1) == y) > 0.78
