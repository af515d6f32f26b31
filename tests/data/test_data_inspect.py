"""`moot inspect` on data, and the flags that settle what a file leaves open."""

import pytest

PEOPLE = "name,kind,age,town\n" + "".join(
    f"n{i},{'pq'[i % 2]},{'' if i == 4 else 20 + i % 9},{['Brno', 'York'][i % 3 == 0]}\n"
    for i in range(30)
)


def test_json_gives_each_decision(moot):
    path = moot.write("people.csv", PEOPLE + "n30,,31,York\n")
    found = moot.json("inspect", path, "--target", "kind")
    assert (found["rows"], found["unlabelled"], found["features"], found["missing"]) == (
        30,
        1,
        3,
        1,
    )
    assert (found["classes"], found["class_sizes"]) == (["p", "q"], [15, 15])
    name, age, town = found["columns"]
    assert name["type"] == "unused" and "identifier" in name["reason"]
    assert (age["number"], age["type"], age["range"]) == (3, "number", [20, 28])
    assert (town["type"], town["categories"]) == ("text", ["Brno", "York"])


def test_text_gives_each_decision(moot):
    done = moot.run("inspect", moot.write("people.csv", PEOPLE), "--target", 2, "--ignore", "town")
    for part in ["commas, header on line 1", "p (15), q (15)", "20 to 28", "left out by --ignore"]:
        assert part in done.stdout
    assert "'name' is left out" in done.stderr


@pytest.mark.parametrize(
    ("content", "flags", "expected"),
    [
        ("a;c\n1.234;p\n5;q\n", ["--decimal", "comma"], [5, 1234]),
        ("a;c\n1.234;p\n5;q\n", ["--decimal", "point"], [1.234, 5]),
        ("a:c\n1:p\n5:q\n", ["--separator", ":"], [1, 5]),
        ("a,c\n1,p\n5,q\n3,p\nlost,q\n", ["--missing=lost"], [1, 5]),
        ("a,c\n1,p\n5,q\n3,p\nlost,q\n", ["--numbers", "a"], [1, 5]),
        ("0,1,2\n1,1,2\n5,2,1\n", ["--header", "yes"], [1, 5]),
        ("0,1,2\n1,1,2\n5,2,1\n", ["--header", "no"], [0, 5]),
        ("Sales,of,early,May\n1,p\n5,q\n", ["--skip", "1"], [1, 5]),
    ],
)
def test_a_refusal_names_the_flag_that_settles_it(moot, content, flags, expected):
    path = moot.write("open.csv", content)
    message = moot.fails("inspect", path)
    assert "open.csv" in message and flags[0] in message
    assert moot.json("inspect", path, *flags)["columns"][0]["range"] == expected


def test_codes_and_encodings_can_be_named(moot):
    path = moot.write("codes.csv", "zip,c\n01,ř\n2,č\n".encode("cp1250"))
    found = moot.json("inspect", path, "--text", "zip", "--encoding", "windows-1250")
    assert found["columns"][0]["categories"] == ["01", "2"]
    assert found["classes"] == ["č", "ř"]


@pytest.mark.parametrize("flag", ["--separator", "--decimal", "--header", "--skip"])
def test_a_wrong_value_is_a_wrong_call(moot, flag):
    assert flag in moot.fails("inspect", moot.write("p.csv", PEOPLE), flag, "maybe", status=2)


def test_a_target_number_means_the_training_file(moot):
    training = moot.write("people.csv", PEOPLE)
    moved = moot.write(
        "moved.csv", "".join(",".join(line.split(",")[::-1]) + "\n" for line in PEOPLE.split())
    )
    errors = [
        moot.json("compare", "forest-mean", "--data", training, "--test", test, "--target", 2)[
            "results"
        ][0]["error"]
        for test in (training, moved)
    ]
    assert errors[0] == errors[1]
