"""Access, limits, events and the server's life."""

import http.client
import re
import threading

import pytest
from support.scripted_model import Reply

TOKEN = "a-fixed-token/with+odd=characters"
SUGGEST = {"text": "A quick fox.", "highlightedText": "quick"}
EVENTS = {"Accept": "text/event-stream"}


def status_of_raw(server, data):
    with server.connect() as connection:
        connection.sendall(data)
        return int(connection.makefile("rb").readline().split()[1])


def head(server, *lines):
    usual = ["POST /api/locate HTTP/1.1", "Host: localhost", f"Authorization: Bearer {server.token}"]
    return "\r\n".join([*usual, *lines, "", ""]).encode()


def test_the_description_has_exactly_the_real_routes(server):
    metrics = server.send("GET", "/metrics").text
    routes = re.findall(r'duration_seconds_count\{method="(\w+)",route="([^"]+)"', metrics)
    assert sorted([*routes, ("GET", "/healthz"), ("GET", "/metrics")]) == sorted(server.operations)
    served = server.get("/api/openapi.json")
    assert served["info"]["version"] == server.get("/api/status")["version"]


def test_every_route_but_health_needs_the_token(server):
    for method, path in server.operations:
        for authorization in (None, "Bearer wrong", "Bearer "):
            answer = server.send(method, path.replace("{id}", "x"), headers={"Authorization": authorization})
            assert answer.status == (200 if path == "/healthz" else 401), (method, path)


def test_the_page_signs_in_with_no_token_in_a_url(server):
    cookie = server.send("GET", "/sign-in").headers["Set-Cookie"].split(";")[0]
    assert server.send("GET", "/api/status", headers={"Authorization": None, "Cookie": cookie}).status == 200
    for wrong in (None, "Bearer ", "Bearer wrong"):
        assert "Set-Cookie" not in server.send("GET", "/sign-in", headers={"Authorization": wrong}).headers


def test_the_printed_url_trades_its_token_for_a_cookie(serve):
    server = serve(env={"STET_TOKEN": TOKEN})
    assert server.url.startswith("http://127.0.0.1:") and server.token == TOKEN
    answer = server.send("GET", "/?" + server.url.partition("?")[2], headers={"Authorization": None})
    assert (answer.status, answer.headers["Location"]) == (303, "/")
    cookie, *attributes = answer.headers["Set-Cookie"].split("; ")
    assert {"HttpOnly", "SameSite=Strict"} <= set(attributes) and TOKEN not in cookie
    assert server.send("GET", "/api/files", headers={"Authorization": None, "Cookie": f"a=b; {cookie}"}).status == 200
    assert "Set-Cookie" not in server.send("GET", "/?token=wrong").headers


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "other.example"},
        {"Host": "localhost.other.example"},
        {"Origin": "http://other.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused_even_with_the_token(server, headers):
    assert server.send("GET", "/api/files", headers=headers).status == 403


def test_the_page_loads_nothing_from_elsewhere(server):
    page = server.send("GET", "/")
    policy = page.headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy and "unsafe" not in policy and "http" not in policy
    assert re.search(r"nonce-(\w+)", policy)[1] in page.text
    for path in re.findall(r'(?:src|href)="([^"]+)"', page.text):
        assert server.send("GET", path).status == 200
    assert server.send("HEAD", "/app.js").text == ""
    assert server.send("GET", "/../data/models.json").status == 404


def test_sharing_needs_a_fixed_token_and_named_hosts(stet, serve):
    assert "--allow-host" in stet.run("serve", "--host", "127.0.0.2", env={"STET_TOKEN": TOKEN}, code=2).err
    assert "STET_TOKEN" in stet.run("serve", "--allow-host", "stet.test", code=2).err
    server = serve("--host", "127.0.0.1", "--allow-host", "Stet.test", env={"STET_TOKEN": TOKEN})
    assert "token" not in server.url
    assert server.send("GET", "/api/files", headers={"Host": "stet.test", "Origin": "https://stet.test"}).status == 200
    assert server.send("GET", "/api/files", headers={"Host": "other.test"}).status == 403
    assert server.send("GET", "/healthz", headers={"Host": "other.test"}).status == 200


def test_bad_options_name_the_way_out(stet, server):
    assert "--port" in stet.run("serve", "--port", server.port, code=2).err
    assert "65535" in stet.run("serve", "--port", 70000, code=2).err
    assert "nowhere" in stet.run("serve", "nowhere", code=2).err


def test_errors_name_the_field(server):
    for path, body, name in [
        ("/api/locate", {"text": "a"}, "quote"),
        ("/api/locate", {"text": 1, "quote": "a"}, "text"),
        ("/api/locate", {"text": "a", "quote": "a", "preferIndex": -1}, "preferIndex"),
        ("/api/apply", {"text": "a", "anchor": {}, "replacement": "b"}, "anchor.quote"),
        ("/api/edit", {"userQuery": "x", "editorState": "", "messages": [{"role": "user"}]}, "messages[0].content"),
        ("/api/chat", {"session_id": "x", "message": " "}, "message"),
        ("/api/gadfly/analyze", {"noteId": "a"}, "plainText"),
        ("/api/reviews", {"target": "branch"}, "base"),
    ]:
        assert f"`{name}`" in server.call("POST", path, body, 400)["message"]
    for body in ("{", "[]", b'{"text":"\xff"}'):
        assert "body" in server.call("POST", "/api/locate", body, 400)["message"]
    assert server.call("POST", "/api/locate", "[" * 10_000, 413)["kind"] == "limit"
    assert server.get("/api/nothing", 404)["kind"] == "not_found"
    assert server.send("GET", "/api/locate").headers["Allow"] == "POST"


def test_limits(server):
    too_much = 16 * 2**20 + 1
    assert "16 MiB" in server.call("POST", "/api/locate", b" " * too_much, 413)["message"]
    assert status_of_raw(server, head(server, "Transfer-Encoding: chunked") + b"%x\r\n" % too_much) == 413
    assert status_of_raw(server, head(server, "Transfer-Encoding: chunked") + b"1;" + b"a" * 100_000) == 431
    assert status_of_raw(server, head(server, "X-Long: " + "a" * 40_000)) == 431
    assert status_of_raw(server, b"not http\r\n\r\n") == 400
    assert status_of_raw(server, head(server, "Content-Length: 2", "Expect: 100-continue")) == 100
    assert server.post("/api/locate", text="a" * 2**20 + " b", quote="b")["start"] == 2**20 + 1


def test_one_connection_carries_streams_and_plain_answers(modelled, model):
    model.reply({"suggestions": [{"text": "swift"}]})
    connection = modelled.begin("POST", "/api/suggest", SUGGEST, EVENTS)
    assert "event: result" in connection.getresponse().read().decode()
    connection.request("GET", "/healthz")
    assert connection.getresponse().status == 200


def test_an_answer_streams_as_events(modelled, model):
    model.on("small", {"type": "QUESTION", "marks": []})
    model.on("main", "It plays a kick.")
    body = {"userQuery": "what does this play?", "editorState": '$: sound("bd*4")\n'}
    events = modelled.send("POST", "/api/edit", body, EVENTS).events
    assert "".join(data["text"] for name, data in events if name == "text").strip() == "It plays a kick."
    assert events[-1][0] == "result" and events[-1][1]["answer"] == "It plays a kick."


def test_a_failure_after_the_start_is_an_event(server):
    assert server.send("POST", "/api/suggest", {}, EVENTS).status == 400
    name, data = server.send("POST", "/api/suggest", SUGGEST, EVENTS).events[-1]
    assert (name, data["error"]["kind"]) == ("error", "config")


@pytest.mark.parametrize("headers", [EVENTS, {}])
def test_leaving_cancels_the_model_call(modelled, model, headers):
    model.reply(Reply(gate=threading.Event()))
    connection = modelled.begin("POST", "/api/suggest", SUGGEST, headers)
    model.wait_for(1)
    connection.close()
    model.wait_for(lambda: model.requests[0].abandoned)


def test_slow_models_hold_up_nothing_else(modelled, model):
    gate = threading.Event()
    model.reply(Reply({"suggestions": [{"text": "swift"}]}, gate=gate))
    waiting = [modelled.begin("POST", "/api/suggest", SUGGEST) for _ in range(12)]
    model.wait_for(12)
    assert modelled.post("/api/locate", text="a b", quote="b")["status"] == "exact"
    assert "stet_http_requests_in_flight 12" in modelled.send("GET", "/metrics").text
    gate.set()
    assert [connection.getresponse().status for connection in waiting] == [200] * 12
    metrics = modelled.send("GET", "/metrics").text
    assert 'stet_http_requests_total{method="POST",route="/api/suggest",status="200"} 12' in metrics
    assert "stet_model_calls_total 12" in metrics


def test_stopping_answers_work_in_progress(modelled, model):
    model.reply(Reply(gate=threading.Event()))
    idle = modelled.connect()
    busy = modelled.begin("POST", "/api/suggest", SUGGEST)
    model.wait_for(1)
    assert modelled.stop() == 0
    assert busy.getresponse().status == http.client.SERVICE_UNAVAILABLE
    assert idle.recv(1) == b""
