"""The HTML reports, in a real browser."""

import json
import string
from xml.etree import ElementTree

import numpy as np
import pytest
from synthetic import HOSTILE, blobs, write_blobs

COMMANDS = ["compare", "assess", "stream", "simulate", "evaluate"]
LETTERS = [f"{letter} with a rather long name" for letter in string.ascii_uppercase]


def write_report(moot, command, classes="ab", prefix="", sets=1):
    """Every name that a user chooses starts with the prefix. Returns the page and the JSON."""
    team = {"team": [{"classifier": "qda", "count": 5, "rows": "bootstrap"}], "confidence": "elm"}
    systems = [
        moot.write(
            prefix + kind, {**team, "name": prefix + kind, "aggregator": {"type": kind, **more}}
        ).name
        for kind, more in [("dynamic_weighted", {}), ("dynamic_logistic", {"updater": "gaussian"})]
    ]
    labels = [prefix + label for label in classes]
    header = [prefix + name for name in ("x", "y", "class")]
    data = [
        write_blobs(moot, f"{prefix}{i}.csv", labels, 520, seed=i, header=header)
        for i in range(sets)
    ]
    means = np.random.default_rng(0).normal(size=(len(labels), 2)).tolist()
    population = [{"label": label, "mean": mean} for label, mean in zip(labels, means, strict=True)]
    scenario = moot.write(f"{prefix}scenario", {"classes": population}).name
    if command in ("evaluate", "importance"):
        for system in systems:
            moot("fit", system, data[0], "-o", system + ".moot")
        systems = [system + ".moot" for system in systems[command == "importance" :]]
    flags = {
        "stream": data,
        "evaluate": data,
        "importance": data,
        "simulate": ["--scenario", scenario, "--steps", 15, "--runs", 3, "--train-rows", 200],
    }.get(command, ["--folds", 2, "--data", *data])
    results = moot.json(command, *systems, *flags, "--seed", 4711, "--report", "report.html")
    return moot.folder / "report.html", results


def check_page(browser, page):
    browser.open(page)
    assert browser.layout_faults() == []
    browser.resize(360)
    assert browser.layout_faults() == []
    assert browser.complaints() == []
    assert browser.requests() == [page.as_uri()]
    assert browser.evaluate("/\\b-?(nan|inf)\\b/.test(document.body.innerHTML)") is False


@pytest.mark.parametrize("classes", ["ab", LETTERS], ids=["2", "26"])
@pytest.mark.parametrize("command", COMMANDS)
def test_a_report_is_whole_and_offline(moot, browser, command, classes):
    page, results = write_report(moot, command, classes)
    check_page(browser, page)
    assert browser.evaluate("document.querySelectorAll('figure svg').length") >= 4
    assert "dynamic_" in browser.evaluate("document.querySelector('main > header h1').textContent")
    text = browser.evaluate("document.body.textContent")
    assert f"seed {results['seed']}" in text and moot("--version").split()[1] in text
    configs = browser.evaluate("[...document.querySelectorAll('pre')].map(p => p.textContent)")
    assert [json.loads(config) for config in configs] == [s["config"] for s in results["systems"]]


@pytest.mark.parametrize(
    "command, title", [("compare", "Critical-difference"), ("assess", "Improvement against AUC")]
)
def test_across_data_sets(moot, browser, command, title):
    check_page(browser, write_report(moot, command, sets=3)[0])
    assert title in browser.evaluate("document.querySelector('figcaption').textContent")


@pytest.mark.parametrize("command", [*COMMANDS, "importance"])
def test_names_stay_text(moot, browser, command):
    page, _ = write_report(moot, command, prefix=HOSTILE)
    check_page(browser, page)
    assert browser.evaluate("document.querySelectorAll('script, img').length") == 1
    text = browser.evaluate("document.body.textContent")
    names = {
        "compare": ["0.csv", "class", "x", "a"],
        "evaluate": ["0.csv", "class", "x", "a"],
        "importance": ["0.csv", "x"],
        "assess": ["0.csv", "class"],
        "stream": ["0.csv", "b"],
        "simulate": ["scenario", "a"],
    }
    for name in [*names[command], "dynamic_logistic"]:
        assert HOSTILE + name in text


def test_a_study_with_segments_choices_and_maps_of_trust(moot, browser):
    x, y = blobs(400)
    site = np.array([HOSTILE + "north", "south"])[np.arange(400) % 2]
    moot.write_csv("data.csv", np.c_[x, site], y, [*"abcd", HOSTILE, "class"])
    keys = {"team.qda.name": HOSTILE, "tune": {"confidence.k": [3, 30]}}
    systems = ["qda-mean", {"name": HOSTILE, "system": "qda-elm", "set": keys}]
    study = {"systems": systems, "data": "data.csv", "by": [HOSTILE], "folds": 3, "output": "out"}
    moot("study", moot.write("study.json", study | {"parts": [{"name": "first"}]}))
    for page in "report.html", "first/report.html":
        check_page(browser, moot.folder / "out" / page)
        assert browser.evaluate("document.querySelectorAll('script, img').length") == 1
    text = browser.evaluate("document.body.textContent")
    for words in HOSTILE + "north", "What tune chose", "by instance hardness", "most trusted":
        assert words in text


def test_a_report_on_several_streams(moot, browser):
    data = [write_blobs(moot, f"{HOSTILE}{seed}.csv", rows=400, seed=seed) for seed in range(5)]
    moot("stream", "qda-mean", "dwm", "arf", "--report", "report.html", "--data", *data)
    check_page(browser, moot.folder / "report.html")
    assert browser.evaluate("document.querySelectorAll('script, img').length") == 1
    assert "Critical-difference" in browser.evaluate("document.querySelector('figure').textContent")


def test_hovering_shows_a_value(moot, browser):
    page, results = write_report(moot, "compare")
    browser.open(page)
    dot = browser.evaluate("document.querySelector('circle').getBoundingClientRect().toJSON()")
    browser.call("Input.dispatchMouseEvent", type="mouseMoved", x=dot["x"] + 5, y=dot["y"] + 5)
    shown = browser.evaluate("document.querySelector('#tip:not([hidden])').textContent")
    assert shown.startswith(f"dynamic_weighted: {100 * results['results'][0]['error']:.2f}")


def test_a_chart_saves_as_svg(moot, browser):
    browser.open(write_report(moot, "compare")[0])
    folder = moot.folder / "saved"
    browser.call("Page.setDownloadBehavior", behavior="allow", downloadPath=str(folder))
    browser.evaluate("document.querySelector('button').click()")
    browser.wait_for("Page.downloadProgress", state="completed")
    svg = ElementTree.parse(folder / "error-on-0-csv.svg").getroot()
    texts = [text.text for text in svg.iter("{http://www.w3.org/2000/svg}text")]
    assert "dynamic_weighted" in texts and "error %, with 95% interval" in texts
    assert browser.complaints() == []


def test_a_rare_class_and_its_figures(moot, browser):
    rng = np.random.default_rng(0)
    y = rng.random(2000) < 0.04
    x = rng.normal(size=(2000, 20)) + np.outer(y, np.linspace(1, 0, 20))
    moot.write_csv("data.csv", x, np.where(y, HOSTILE + "/../", "usual"))
    words = ["--data", "data.csv", "--folds", 3, "--report", "report.html", "--figures", "svg"]
    moot("compare", "qda-mean", "gbdt", "--metric", "f1", "--set", "decision.maximise=f1", *words)
    check_page(browser, moot.folder / "report.html")
    titles = browser.evaluate("[...document.querySelectorAll('figure svg')].map(s => s.ariaLabel)")
    for start in "F1 on", "Precision and recall", "ROC", "Lift", "Calibration", "Importance":
        assert any(title.startswith(start) for title in titles)
    files = sorted((moot.folder / "svg").iterdir())
    assert [ElementTree.parse(file).getroot().get("aria-label") for file in files] == titles


@pytest.mark.parametrize("rows", [0, 1])
def test_a_stream_that_hardly_starts(moot, browser, rows):
    data = write_blobs(moot, "data.csv", rows=50 + rows)
    moot("stream", "stream-auto", data, "--warmup", 50, "--report", "report.html")
    check_page(browser, moot.folder / "report.html")


def test_the_report_of_a_million_rows_is_small(moot):
    header, *rows = (
        (moot.folder / write_blobs(moot, "data.csv", rows=1000)).read_text().splitlines(True)
    )
    aggregator = {"type": "dynamic_logistic", "updater": "gaussian"}
    team = [{"classifier": "lda", "count": 3, "rows": 20}]
    system = moot.write("system.json", {"team": team, "aggregator": aggregator})
    call = "stream", system, "-", "--warmup", 1000, "--report", "report.html"
    assert moot.json(*call, input=header + "".join(rows) * 1001)["rows"] == 1_000_000
    assert (moot.folder / "report.html").stat().st_size < 2_000_000
