"""Which rows may judge a fit: times, entities and copies, at every level of folds."""

import numpy as np
import pytest
from program import Table

NEAREST = {"team": [{"classifier": {"type": "knn", "k": 1}}], "aggregator": "mean"}
#: It learns from folds, so `fit` scores it.
STACKED = {
    "team": [{"classifier": {"type": "knn", "k": 1}}, {"classifier": "lda"}],
    "validation": {"folds": 5},
    "aggregator": "logistic",
}


@pytest.fixture
def random():
    return np.random.default_rng(7)


def write(moot, name, y, **columns):
    return moot.write_csv(name, list(zip(*columns.values(), strict=True)), y, [*columns, "class"])


def fitted(moot, system, data, *flags):
    system = moot.write("system.json", system) if isinstance(system, dict) else system
    return moot.json("fit", system, data, "-o", "model.moot", *flags)


def error_of(moot, data, *flags, system=NEAREST):
    words = ["compare", moot.write("system.json", system), "--data", data, "--folds", 4, *flags]
    return moot.json(*words)["results"][0]["error"]


def seasons(moot, random, rows=1500):
    """The class is a coin's toss for each run of 25 days, and the file is shuffled."""
    day = random.permutation(rows)
    y = random.choice(["a", "b"], rows // 25)[day // 25]
    dates = np.datetime64("2020-01-01") + day
    return write(moot, "days.csv", y, sold=map(str, dates), day=day), day


def speakers(random, people, rows_each=8):
    """Each has a voice and a class, and the voice says nothing of the class."""
    who = random.permutation(np.repeat(np.arange(people), rows_each))
    voice = random.normal(size=(people, 3))[who] + 0.02 * random.normal(size=(len(who), 3))
    return who, dict(zip("uvw", voice.T, strict=True)), random.choice(["a", "b"], people)[who]


@pytest.mark.parametrize(
    "flags", [["--time", "sold"], ["--time", "2"], ["--time-ordered"]], ids=str
)
def test_a_comparison_in_time_tests_only_later_rows(moot, random, flags):
    data, day = seasons(moot, random)
    assert error_of(moot, data) < 0.2
    assert error_of(moot, data, *flags, "--predictions", "p.csv") > 0.3
    rows = Table((moot.folder / "p.csv").read_text())
    tested = day[np.array(rows["row"], int) - 1]
    assert np.array_equal(tested // 300, np.array(rows["fold"], int))


def test_a_fit_in_time_scores_later_rows_and_trains_on_all(moot, random):
    data, _ = seasons(moot, random)
    flags = ["--ignore", "sold", "--set", "validation.keep=true"]
    assert fitted(moot, STACKED, data, *flags)["team"][0]["error"] < 0.1
    assert fitted(moot, STACKED, data, *flags, "--time", "sold")["team"][0]["error"] > 0.3
    answers = Table(moot("predict", "model.moot", data, "--explain"))
    assert answers["vote_1"] == Table(data.read_text())["class"]


@pytest.mark.parametrize("member", ["gbdt", "network"])
def test_a_member_that_stops_early_in_time_still_learns_the_latest_rows(moot, random, member):
    """A third class comes only in the last twentieth."""
    x = random.normal(size=2000)
    y = np.where(x + 0.3 * random.normal(size=2000) > 0, "a", "b")
    x[1900:], y[1900:] = 6 + random.normal(size=100), "c"
    data = write(moot, "a.csv", y, x=x, t=np.arange(2000) / 2)
    system = {"team": [{"classifier": member}], "aggregator": "mean"}
    answers = moot.fit_predict(system, data, data, "--time", "t", "--ignore", "t")
    assert np.mean(np.array(answers["prediction"][1900:]) == "c") > 0.9


def test_times_with_groups_keep_both_apart(moot, random):
    who, voice, y = speakers(random, 150)
    data = write(moot, "a.csv", y, who=who, t=random.random(len(y)), **voice)
    flags = ["--time", "t", "--ignore", "t"]
    assert (
        error_of(moot, data, *flags) < 0.2 < 0.35 < error_of(moot, data, *flags, "--group", "who")
    )


def test_a_column_that_is_no_time_is_refused(moot):
    data = moot.write("a.csv", "t,kind,x,class\n1,p,1,a\n,q,2,b\n3,p,3,a\n4,q,5,b\n")
    for column, cause in {
        "t": "row 2: column 't' has no value",
        "kind": "neither dates nor numbers",
        "class": "both the target and the time",
        "tt": "there is no column 'tt'",
    }.items():
        assert cause in moot.fails("fit", "qda-mean", data, "-o", "m", "--time", column)


@pytest.mark.parametrize("flags", [[], ["--ignore", "Speaker"]], ids=str)
def test_an_entity_s_rows_stay_together_unasked(moot, random, flags):
    who, voice, y = speakers(random, 120)
    data = write(moot, "a.csv", y, Speaker=[f"s{i}" for i in who], **voice)
    assert error_of(moot, data, *flags) > 0.35
    assert error_of(moot, data, *flags, "--group", "none") < 0.05
    assert "Rows with the same 'Speaker'" in moot("compare", "system.json", "--data", data, *flags)
    summary = moot("fit", moot.write("s.json", STACKED), data, "-o", "m", *flags)
    assert "Rows with the same 'Speaker'" in summary


def test_an_identifier_whose_rows_tell_nothing_of_each_other_makes_no_groups(moot, random):
    shop, x = random.integers(0, 40, 1200), random.normal(size=1200)
    y = np.where(x + 0.5 * random.normal(size=40)[shop] + random.normal(size=1200) > 0, "a", "b")
    data = write(moot, "a.csv", y, shop_id=shop, x=x)
    assert moot.json("compare", "qda-mean", "--data", data)["data"][0]["splitting"] == "stratified"


def test_auto_serves_known_entities_and_new_ones_and_scores_both(moot, random):
    who, voice, y = speakers(random, 400, rows_each=7)
    is_new = who >= 300
    is_known = ~is_new & (np.arange(len(y)) % 5 == 0)

    def part(name, rows):
        columns = {key: values[rows] for key, values in voice.items()}
        return write(moot, name, y[rows], patient=who[rows], **columns)

    said = fitted(moot, "auto", part("a.csv", ~is_new & ~is_known))
    new, known = (
        moot.json("evaluate", "model.moot", part("b.csv", rows))["results"][0]
        for rows in (is_new, is_known)
    )
    assert known["error"] < 0.05 and said["known_groups"]["error"] < 0.05
    assert said["out_of_fold"]["error"] > 0.35
    assert said["out_of_fold"]["log_loss"] == pytest.approx(new["log_loss"], rel=0.2)
    assert new["log_loss"] < 0.95


def test_copies_stay_together_unless_rows_repeat_by_nature(moot, random):
    X, y = random.normal(size=(100, 4)), random.choice(["a", "b"], 100)
    copied = moot.write_csv("a.csv", np.tile(X, (3, 1)), np.tile(y, 3))
    assert error_of(moot, copied, "--group", "none") < 0.1 < 0.35 < error_of(moot, copied)
    assert fitted(moot, STACKED, copied)["out_of_fold"]["error"] > 0.35

    # Every new row of four switches will be a copy of an old one.
    switches = random.integers(0, 2, (400, 4))
    coarse = moot.write_csv("b.csv", switches, switches.sum(axis=1) % 2)
    assert error_of(moot, coarse) == 0
    assert error_of(moot, coarse, "--group-duplicates") > 0.5


def test_patients_are_found_when_their_labels_vary_or_they_are_few(moot, random):
    who, voice, y = speakers(random, 100)
    y = np.where(random.random(len(y)) < 0.18, np.where(y == "a", "b", "a"), y)
    assert error_of(moot, write(moot, "a.csv", y, USUBJID=who + 0.5, **voice)) > 0.38
    who, voice, _ = speakers(random, 8, rows_each=30)
    data = write(moot, "b.csv", np.where(who % 2, "a", "b"), patient=who, **voice)
    assert "'patient'" in fitted(moot, STACKED, data)["splitting"]


def test_a_score_is_honest_though_the_validation_splits_copies(moot, random):
    X, y = random.normal(size=(600, 4)), random.choice(["a", "b"], 600)
    data = moot.write_csv("a.csv", np.tile(X, (2, 1)), np.tile(y, 2))
    said = fitted(moot, STACKED, data, "--set", "validation.group_copies=false")
    assert said["out_of_fold"]["error"] > 0.4


def test_rows_out_of_bag_do_not_judge_their_own_group(moot, random):
    who, voice, y = speakers(random, 120)
    data = write(moot, "a.csv", y, who=who, **voice)
    entry = {"classifier": {"type": "knn", "k": 1}, "rows": "bootstrap", "count": 3}
    system = moot.write("s.json", STACKED | {"team": [entry], "validation": "out_of_bag"})
    found = moot.json("compare", system, "--data", data, "--group", "who", "--folds", 3)
    assert found["results"][0]["log_loss"] < 0.9


def test_a_bootstrapped_system_keeps_a_row_s_repeats_in_one_fold(moot, random):
    data = moot.write_csv("a.csv", random.normal(size=(600, 3)), random.choice(["a", "b"], 600))
    system = {"team": [{"system": STACKED, "rows": "bootstrap"}], "aggregator": "mean"}
    found = moot.json("compare", moot.write("s.json", system), "--data", data, "--folds", 3)
    assert found["results"][0]["log_loss"] < 0.75


def test_too_few_groups_or_times_are_named(moot, random):
    x, y = random.normal(size=60), random.choice(["a", "b"], 60)
    data = write(moot, "a.csv", y, x=x, day=np.arange(60) % 2, site=[1] * 60)
    system = moot.write("s.json", STACKED)
    for flags, cause in (["--time", "day"], "distinct times"), (["--group", "site"], "groups"):
        assert f"too few {cause}" in moot.run("fit", system, data, "-o", "m", *flags).stderr
    words = ["compare", system, "--data", data, "--time", "day"]
    assert "distinct times" in moot.fails(*words, "--holdout", 0.2)


def test_a_file_in_the_order_of_none_of_its_dates_draws_a_warning(moot, random):
    days = [map(str, np.datetime64("2020-01-01") + random.permutation(90)) for _ in range(2)]
    data = write(moot, "a.csv", random.choice(["a", "b"], 90), sold=days[0], sent=days[1])
    assert "--time sold" in moot.run("compare", "qda-mean", "--data", data, "--time-ordered").stderr


def test_a_comparison_does_not_reward_knowing_the_commonest_class_of_noise(moot, random):
    """Stratified folds would give it 46% error."""
    system = {"team": [{"classifier": {"type": "knn", "k": 70}}], "aggregator": "mean"}
    files = [
        moot.write_csv(f"{i}.csv", random.normal(size=(100, 2)), random.choice(["a", "b"], 100))
        for i in range(150)
    ]
    found = moot.json("compare", moot.write("s.json", system), "--folds", 5, "--data", *files)
    assert np.mean([r["error"] for r in found["results"]]) == pytest.approx(0.5, abs=0.018)


def test_the_error_of_a_fit_is_that_of_its_decision_and_has_an_interval(moot, random):
    X = random.normal(size=(9000, 2))
    y = np.where(X[:, 0] + random.normal(size=9000) > 2, "rare", "usual")
    training, new = (moot.write_csv(f"{n}.csv", X[n::3], y[n::3]) for n in (0, 1))
    flags = ["--class-weight", "balanced", "--set", "decision.maximise=f1"]
    said = fitted(moot, STACKED, training, *flags)
    error = moot.json("evaluate", "model.moot", new)["results"][0]["error"]
    assert said["out_of_fold"]["error"] == pytest.approx(error, abs=0.025)
    low, high = said["error_interval"]
    assert high - low == pytest.approx(2 * 1.96 * np.sqrt(error * (1 - error) / 3000), rel=0.2)


def test_a_class_without_weight_is_still_scored(moot, random):
    y = random.choice(["a", "b", "c"], 3000)
    data = moot.write_csv("a.csv", random.normal(size=(3000, 2)) + 9 * (y == "a")[:, None], y)
    flags = ["--class-weight", "a=0", "--set", "validation.rows=1500"]
    assert fitted(moot, STACKED, data, *flags)["out_of_fold"]["error"] > 0.6


def advice(moot, data, *flags):
    """The warnings of flattering folds, which `compare` and a fit with folds must agree on."""
    system = moot.write("advised.json", STACKED)
    runs = [
        moot.run("compare", system, "--folds", 2, *flags, "--data", data),
        moot.run("fit", system, data, "-o", "advised.moot", *flags),
    ]
    said = [[line for line in run.stderr.splitlines() if "flatter the" in line] for run in runs]
    assert said[0] == said[1]
    return "".join(said[0])


@pytest.mark.parametrize("form", ["dates", "shuffled dates", "numbers"])
def test_classes_that_come_in_runs_name_the_time(moot, random, form):
    y = np.cumsum(random.random(600) < 0.05) % 2
    day = np.arange(600) if form == "numbers" else np.datetime64("2020-01-01") + np.arange(600)
    order = random.permutation(600) if form == "shuffled dates" else np.arange(600)
    data = write(moot, "a.csv", y[order], day=day[order], a=random.normal(size=600))
    assert "--time day" in advice(moot, data)
    assert advice(moot, data, "--time", "day") == ""


@pytest.mark.parametrize("names", [np.array([f"b{i}" for i in range(20)]), np.arange(20) * 7])
def test_entities_under_any_name_are_named(moot, random, names):
    bed = random.integers(20, size=600)
    a, b, c = (random.normal(size=(20, 3))[bed] + random.normal(0, 0.05, (600, 3))).T
    data = write(moot, "a.csv", bed % 2, bed=names[bed], a=a, b=b, c=c)
    assert "--group bed" in advice(moot, data)
    assert advice(moot, data, "--group", "bed") == advice(moot, data, "--group", "none") == ""


@pytest.mark.parametrize("cause", ["born", "kind", "age", "a"])
def test_a_column_that_only_bears_on_the_class_brings_no_advice(moot, random, cause):
    """The file is sorted by class, as many are."""
    days, kind, age = (random.integers(count, size=900) for count in (9000, 15, 60))
    a = random.normal(size=900)
    y = {"born": days > 4000, "kind": kind % 2, "age": age > 30, "a": a > 0}[cause].astype(int)
    born = np.datetime64("1970-01-01") + days // 300 * 300
    columns = {"born": born, "kind": np.char.add("k", kind.astype(str)), "age": age, "a": a}
    order = y.argsort()
    data = write(moot, "a.csv", y[order], **{name: cells[order] for name, cells in columns.items()})
    assert advice(moot, data) == ""
