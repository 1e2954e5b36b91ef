"""Stands between Stet and a real server, and keeps the bytes of its answers. Or plays them back without the server."""

import json
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit

from .real_model import RealModel


class Recorder:
    def __init__(self, recording=None):
        self.answers = []  # Of {path, status, contentType, body}.
        self.unplayed = recording and [json.loads(line) for line in recording.read_text().splitlines()]
        self.target = None
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.recorder = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def in_place_of(self, url):
        self.target = urlsplit(url).netloc
        return self.url + urlsplit(url).path

    def answer(self, method, path, sent):
        if self.unplayed is not None:
            assert self.unplayed and self.unplayed[0]["path"] == path, "Stet now asks otherwise: record it again"
            return self.unplayed.pop(0)
        target = HTTPConnection(self.target)
        target.request(method, path, sent, {"Content-Type": "application/json"})
        with target.getresponse() as answer:
            body, kind = answer.read(), answer.headers["Content-Type"]
        target.close()
        self.answers.append({"path": path, "status": answer.status, "contentType": kind, "body": body.decode()})
        return self.answers[-1]

    def save(self, path):
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps(answer) + "\n" for answer in self.answers))


class AbsentModel(RealModel):
    """Gives the same configs, and starts no server."""

    ollama_url = chat_url = tool_url = embedding_url = "http://127.0.0.1"


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.recorder.answer(self.command, self.path, sent)
        self.send_response(answer["status"])
        self.send_header("Content-Type", answer["contentType"])
        self.end_headers()
        self.wfile.write(answer["body"].encode())

    do_POST = do_GET
