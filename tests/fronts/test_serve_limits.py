"""What the server refuses: bad bodies, clients past its limits, and those without its token."""

import contextlib
import gzip
import json
import os
import select

import pytest
from program import Program
from serving import Server, read_reply, wait_until
from synthetic import write_blobs

ROW = {"x1": 0.5, "x2": 1}
BODY = json.dumps({"rows": [ROW]}).encode()
LIVENESS = b"GET /v2/health/live HTTP/1.1\r\n\r\n"


@pytest.fixture(scope="module")
def moot(tmp_path_factory):
    moot = Program(tmp_path_factory.mktemp("limits"))
    moot("fit", "qda-mean", write_blobs(moot, "train.csv"), "-o", "model.moot")
    return moot


@pytest.fixture(scope="module")
def server(moot):
    with Server(moot.folder, "model.moot", "--max-body", 2000, "--max-rows", 3) as running:
        yield running
        assert len(running.predict([ROW])) == 1
        running.terminate()


@pytest.mark.parametrize(
    ("body", "status", "message"),
    [
        ("", 400, "the body: this is not valid JSON"),
        ('{"rows": []} x', 400, "the body: this is not valid JSON"),
        ('{"rows": []}\0x', 400, "the body: holds a zero byte"),
        ('{"rows": [{}, {"x1": 1,}]}', 400, "rows[1]: this is not valid JSON"),
        (b'{"rows": [{"x1": "\xff"}]}', 400, "rows[0]: this is not valid JSON"),
        ('{"rows": [{"x1": 1e999}]}', 400, "rows[0]: the number is too large"),
        ("[]", 400, "the body: must be an object"),
        ("{}", 400, "rows: is missing"),
        ('{"rows": [], "rows": []}', 400, "rows: comes twice"),
        ({"rows": [], "model": "other.moot"}, 400, "the body: has the unknown key 'model'"),
        ({"rows": ROW}, 400, "rows: must be a list"),
        ({"rows": [ROW, [1, 2]]}, 400, "rows[1]: must be an object"),
        (
            {"rows": [ROW, {"x2": "tall"}]},
            400,
            "rows[1]: column 'x2' must hold numbers, not 'tall'",
        ),
        ({"rows": [{"x1": "big"}]}, 400, "rows[0]: column 'x1' must hold numbers"),
        ({"rows": [{"height": 1}]}, 400, "rows[0]: the row has none of the features x1, x2"),
        ('{"rows": [{"x1": 1, "x1": 2}]}', 400, "rows[0]: the key 'x1' comes twice"),
        ('{"rows": [{"x1": ' + "[" * 900, 400, "rows[0].x1" + "[0]" * 12 + ": is nested over 16"),
        ({"rows": [ROW] * 4}, 413, "rows: has 4 items, and the limit is 3"),
        (BODY + b" " * 2000, 413, "the body: is past the limit of 2000 bytes"),
    ],
    ids=lambda value: str(value)[:20].encode("unicode_escape").decode(),
)
def test_a_bad_body_is_refused_by_its_field(server, body, status, message):
    assert server.refuses(status, "/predict", body).startswith(message)


def test_a_body_is_limited_however_it_comes(server):
    expected = server("/predict", BODY)
    assert server("/predict", iter([BODY[:9], BODY[9:]])) == expected
    for kind in ["application/x-www-form-urlencoded", "multipart/form-data; boundary=x"]:
        assert server("/predict", BODY, headers={"Content-Type": kind}) == expected
    assert (
        server("/predict", BODY, headers={"Range": "bytes=0-3", "Accept-Encoding": "br"})
        == expected
    )
    server.refuses(413, "/predict", iter([b" " * 500] * 5))


def test_a_gzip_body_is_limited_as_it_unpacks(server):
    packed = {"Content-Encoding": "gzip"}
    assert server("/predict", gzip.compress(BODY), headers=packed) == server("/predict", BODY)
    for path in ["/predict", "/no%0Aroute"]:
        server.refuses(413, path, gzip.compress(b" " * 1_000_000), headers=packed)
    server.refuses(400, "/predict", gzip.compress(BODY)[:-9], headers=packed)
    server.refuses(413, "/predict", b" " * 3_000_000)


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (b"POST /predict HTTP/1.1\r\nContent-Length: 999999999999999999", 413),
        (b"POST /predict HTTP/1.1\r\nContent-Length: 99999999999999999999999", 400),
        (b"POST /predict HTTP/1.1\r\nTransfer-Encoding: gzip", 400),
        (b"POST /predict HTTP/1.1\r\nContent-Length: 32\r\nContent-Encoding: br", 415),
        (b"POST /predict HTTP/1.1\r\nContent-Length: 2001\r\nExpect: 100-continue", 413),
        (b"POST /predict HTTP/1.1\r\nContent-Length: -1", 400),
        (b"POST /predict HTTP/1.1\r\nContent-Length: 5\r\nTransfer-Encoding: chunked", 400),
        (b"POST /predict HTTP/1.1\r\nTransfer-Encoding: chunked", 400),
        (b"PUT /predict HTTP/1.1\r\nContent-Length: 32", 405),
        (b"GET /metrics HTTP/1.1" + (b"\r\nA: " + b"b" * 5000) * 4, 431),
        (b"GET /" + b"a" * 2000 + b" HTTP/1.1", 414),
        (b"hello", 400),
    ],
    ids=lambda value: str(value)[-30:],
)
def test_a_refused_request_ends_its_connection_and_its_body_is_no_request(server, head, status):
    with server.connect() as client:
        client.sendall(head + b"\r\n\r\n" + LIVENESS)
        everything = client.makefile("rb").read()
    headers, body = everything.split(b"\r\n\r\n")
    assert headers.startswith(b"HTTP/1.1 %d " % status) and b"Connection: close" in headers
    assert b"Content-Length: %d" % len(body) in headers
    assert list(json.loads(body)) == ["error"]


def test_a_connection_takes_many_requests_even_without_waiting(server):
    post = b"POST /predict HTTP/1.1\r\nContent-Length: %d\r\n\r\n%s" % (len(BODY), BODY)
    with server.connect() as client:
        client.sendall((post + LIVENESS) * 100 + b"GET /v2 HTTP/1.1\r\nConnection: close\r\n\r\n")
        assert client.makefile("rb").read().count(b"HTTP/1.1 200 OK") == 201


CHUNKS = b"%x;note=1\r\n%s\r\n0\r\nDigest: none\r\n\r\n" % (len(BODY), BODY)


@pytest.mark.parametrize(
    ("start", "body"),
    [
        (b"/predict HTTP/1.1\r\nCookie: " + b"c" * 15_000, BODY),
        (b"http://localhost/pre%64ict?trace=1 HTTP/1.1", BODY),
        (b"/predict HTTP/1.1\r\nTransfer-Encoding: Chunked", CHUNKS),
        (b"/predict HTTP/1.0\r\nConnection: Keep-Alive", BODY),
    ],
    ids=["long header", "whole URL", "trailers", "HTTP 1.0"],
)
def test_every_form_that_http_allows_is_answered_and_another_may_follow(server, start, body):
    length = b"" if body is CHUNKS else b"\r\nContent-Length: %d" % len(body)
    with server.connect() as client:
        client.sendall(b"POST " + start + length + b"\r\n\r\n" + body)
        assert read_reply(client) == (200, server("/predict", BODY))
        client.sendall(b"GET /v2/health/live HTTP/1.1\r\nConnection: CLOSE\r\n\r\n")
        assert client.makefile("rb").read().endswith(b'{"live":true}')


def test_a_client_that_waits_for_leave_to_send_gets_it(server):
    with server.connect() as client:
        client.sendall(
            b"POST /predict HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: %d\r\n\r\n"
            % len(BODY)
        )
        assert client.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"
        client.sendall(BODY)
        assert read_reply(client)[0] == 200


def test_stalled_connections_do_not_keep_the_health_checks_out(moot):
    with Server(moot.folder, "model.moot", "--max-connections", 2, "--timeout", 600) as server:
        with contextlib.ExitStack() as stack:
            for _ in range(150):
                stack.enter_context(server.connect()).sendall(b"POST /pre")
            assert server("/v2/health/ready")["ready"]
            server.refuses(503, "/predict", BODY)
        server.terminate()


def test_other_paths_and_methods(server):
    assert server.refuses(405, "/predict") == "/predict takes POST"
    assert server.refuses(405, "/metrics", BODY) == "/metrics takes GET"
    assert "is no route" in server.refuses(404, "/model.moot")
    assert server("/v2/health/ready", method="HEAD") == ""


@pytest.mark.parametrize(
    "start",
    [b"GET /v2 HTTP/1.1\r\nA: ", b"POST /predict HTTP/1.1\r\nContent-Length: 99999\r\n\r\n"],
)
def test_a_client_that_trickles_is_cut_off(moot, start):
    with Server(moot.folder, "model.moot", "--timeout", 0.5) as server:
        with server.connect() as client:
            client.sendall(start)
            while not select.select([client], [], [], 0.02)[0]:
                client.sendall(b" ")
            assert read_reply(client) == (408, {"error": "the request: took over 0.5 s to arrive"})
        with server.connect() as idle:
            assert idle.recv(1) == b""


def test_a_connection_past_the_limit_is_told_so(moot):
    with Server(moot.folder, "model.moot", "--max-connections", 3, "--timeout", 600) as server:
        with contextlib.ExitStack() as stack:
            clients = [stack.enter_context(server.connect()) for _ in range(3)]
            assert "limit of 3 connections" in server.refuses(503, "/predict", BODY)
            for client in clients:
                client.sendall(LIVENESS)
                assert read_reply(client) == (200, {"live": True})
        wait_until(lambda: server.request("/predict", BODY)[0] == 200)


@pytest.mark.parametrize("host", ["0.0.0.0", "::", ""])
def test_beyond_loopback_it_does_not_start_without_a_token(moot, host):
    """There is no such model, so that nothing would listen even if the rule were broken."""
    bare = {name: value for name, value in os.environ.items() if name != "MOOT_TOKEN"}
    words = ["serve", "absent.moot", "--host", host, "--port", 0]
    assert "needs a token" in moot.fails(*words, status=2, env=bare)
    assert "a token must be one word" in moot.fails(*words, env=bare | {"MOOT_TOKEN": ""})
    assert "absent.moot: cannot open" in moot.fails(*words, env=bare | {"MOOT_TOKEN": "word"})


@pytest.mark.parametrize("source", ["file", "environment"])
def test_a_token_guards_all_but_the_health_checks(moot, source):
    flags = ["--token-file", moot.write("token", "test-token\n")] if source == "file" else []
    environment = {"MOOT_TOKEN": "other" if flags else "test-token"}
    with Server(moot.folder, "model.moot", *flags, environment=environment) as server:
        for path in ["/metrics", "/v2", "/v2/models/model", "/unknown"]:
            server.refuses(401, path)
        for path in ["/predict", "/observe", "/learn", "/v2/models/model/infer"]:
            server.refuses(401, path, BODY)
        for wrong in [
            "Bearer",
            "Bearer test-",
            "Bearer test-tokentest-token",
            "Bearer other",
            "test-token",
        ]:
            server.refuses(401, "/predict", BODY, headers={"Authorization": wrong})
        for right in ["Bearer test-token", "bearer test-token"]:
            assert server("/predict", BODY, headers={"Authorization": right})
        for path in ["/v2/health/live", "/v2/health/ready", "/v2/models/model/ready"]:
            assert server(path)
        assert "test-token" not in server.log()


def test_without_a_token_a_web_page_cannot_post(server):
    assert "Origin" in server.refuses(403, "/predict", BODY, headers={"Origin": "null"})
