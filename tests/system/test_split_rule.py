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
