"""The tagged sections of a model file, taken apart as the manual describes them."""

import struct
import zlib

import pytest
from building import FAULTY
from program import Table
from synthetic import blobs, write_blobs

MAGIC = b"\x89MOOT\r\n\x1a"


@pytest.fixture
def sections(moot):
    moot("fit", "qda-elm", moot.write_csv("data.csv", *blobs(100)), "-o", "model.moot")
    saved = (moot.folder / "model.moot").read_bytes()
    magic, version, checksum, length = struct.unpack_from("<8sIIQ", saved)
    body, found = saved[24:], {}
    assert (magic, version, checksum, length) == (MAGIC, 3, zlib.crc32(body), len(body))
    while body:
        tag, length = struct.unpack_from("<4sQ", body)
        found[tag], body = body[12 : 12 + length], body[12 + length :]
    return found


def put_together(moot, sections, version=3):
    body = b"".join(struct.pack("<4sQ", tag, len(part)) + part for tag, part in sections)
    head = struct.pack("<8sIIQ", MAGIC, version, zlib.crc32(body), len(body))
    return moot.write("changed.moot", head + body)


def test_sections_open_in_any_order_and_beside_unknown_notes(moot, sections):
    assert list(sections) == b"DESC COLS PREP MEMB COMB DECI TICK STRM typi info".split()
    changed = put_together(moot, [(b"note", b"from a later release"), *reversed(sections.items())])
    assert moot("predict", changed, "data.csv") == moot("predict", "model.moot", "data.csv")


def test_a_model_that_cannot_open_whole_is_refused(moot, sections):
    def refusal(changed, **options):
        return moot.fails("predict", put_together(moot, changed, **options), "data.csv")

    assert "LATE" in refusal([*sections.items(), (b"LATE", b"")])
    assert "changed.moot" in refusal([*sections.items(), (b"MEMB", sections[b"MEMB"])])
    assert "version 4" in refusal(sections.items(), version=4)
    for tag in filter(bytes.isupper, sections):
        assert tag.decode() in refusal([item for item in sections.items() if item[0] != tag])


def test_a_large_model_is_packed(moot):
    data = moot.write_csv("data.csv", *blobs(6000))
    moot("fit", "forest-mean", data, "-o", "model.moot")
    body = (moot.folder / "model.moot").read_bytes()[24:]
    assert struct.unpack_from("<4sQ", body) == (b"ZSTD", len(body) - 12)
    # A full tree knows its own rows.
    assert (
        Table(moot("predict", "model.moot", data))["prediction"] == Table(data.read_text())["class"]
    )
    for damaged in (body[12:-9], body[12:40], b"", body[12:17] + b"\xff" * 99):
        changed = put_together(moot, [(b"ZSTD", damaged)])
        assert "changed.moot: the model file is damaged" in moot.fails("predict", changed, data)


def test_a_model_goes_by_the_default_transforms_that_it_has_saved(moot):
    """They have every parameter, and it is they that are looked up when it is loaded."""
    data = moot.write("data.csv", "x,class\n" + "".join(f"{i},{i // 20}\n" for i in range(40)))
    moot("fit", "qda-mean", data, "-o", "model.moot")
    body = (moot.folder / "model.moot").read_bytes()[24:]
    assert b'{"type":"words","most":40,"above":30,"categories":true}' in body
    assert body.count(b'{"type":"gap_flags"}') > 1
    changed = body.replace(b'{"type":"gap_flags"}', b'{"type":"gap_flogs"}')
    head = struct.pack("<8sIIQ", MAGIC, 3, zlib.crc32(changed), len(changed))
    assert "gap_flogs" in moot.fails("predict", moot.write("changed.moot", head + changed), data)


def test_inspect_describes_a_model_whose_plugin_is_absent(moot):
    moot.write("s.json", {"name": "mine", "team": [{"classifier": "sound"}], "aggregator": "mean"})
    data = write_blobs(moot, "data.csv")
    moot("fit", "s.json", data, "-o", "m.moot", "--plugin-path", FAULTY)
    whole = moot.json("inspect", "m.moot", "--plugin-path", FAULTY)
    outline = moot.json("inspect", "m.moot")
    assert all(outline[key] == whole[key] for key in ("system", "classes", "target", "config"))
    (absent,) = outline["absent"]
    assert (absent["kind"], absent["name"]) == ("classifier", "sound")
    assert "faulty" in absent["plugin"] and "faulty" in moot("inspect", "m.moot")
    assert "sound" in moot.fails("predict", "m.moot", data)
