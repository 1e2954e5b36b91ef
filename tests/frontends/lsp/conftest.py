"""A client that speaks to `stet lsp` on the wire."""

import json
import threading

import pytest
from support.stet import TIMEOUT_S


class Client:
    def __init__(self, stet):
        self.process = stet.start("lsp", "--stdio")
        self.watchdog = threading.Timer(TIMEOUT_S, self.process.kill)
        self.watchdog.start()
        self.root = stet.root
        self.heard = []

    def send_bytes(self, body):
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self.process.stdin.flush()

    def send(self, method, params=None, **more):
        self.send_bytes(json.dumps({"jsonrpc": "2.0", "method": method, "params": params or {}} | more).encode())

    def receive(self, key, value):
        """Fails on any output that is not a message."""
        while True:
            name, length = self.process.stdout.readline().split(b": ")
            assert (name, self.process.stdout.readline()) == (b"Content-Length", b"\r\n")
            message = json.loads(self.process.stdout.read(int(length)))
            self.heard.append(message)
            if key in message and message[key] == value:
                return message

    def request(self, method, params=None):
        self.send(method, params, id=method)
        return self.receive("id", method)

    def published(self):
        return self.receive("method", "textDocument/publishDiagnostics")["params"]

    def shown(self):
        """Each message for the user so far."""
        return [each["params"]["message"] for each in self.heard if each.get("method") == "window/showMessage"]

    def open(self, name, text, **more):
        uri = name if str(name).startswith("untitled:") else (self.root / name).as_uri()
        self.send("textDocument/didOpen", {"textDocument": {"uri": uri, "version": 1, "text": text} | more})
        return uri, self.published()["diagnostics"]

    def change(self, uri, version, *changes):
        self.send(
            "textDocument/didChange", {"textDocument": {"uri": uri, "version": version}, "contentChanges": changes}
        )


@pytest.fixture
def start(stet):
    clients = []

    def start_client(**params):
        clients.append(client := Client(stet))
        if params:
            client.capabilities = client.request("initialize", params)["result"]["capabilities"]
        return client

    yield start_client
    for client in clients:
        client.watchdog.cancel()
        client.process.kill()
        client.process.communicate()
