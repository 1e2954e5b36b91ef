"""Passes requests on to a server on loopback, and keeps the bytes of its answers."""

import json
import threading
from http.client import HTTPConnection
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import urlsplit


class Recorder:
    def __init__(self, url):
        target = urlsplit(url)
        self.answers = []  # Of {path, status, contentType, body}.
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.target, self.server.answers = target.netloc, self.answers
        self.url = f"http://127.0.0.1:{self.server.server_port}{target.path}"
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def save(self, path):
        path.parent.mkdir(exist_ok=True)
        path.write_text("".join(json.dumps(answer, ensure_ascii=False) + "\n" for answer in self.answers))


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        target = HTTPConnection(self.server.target)
        target.request(self.command, self.path, sent, {"Content-Type": "application/json"})
        with target.getresponse() as answer:
            body, kind = answer.read(), answer.headers["Content-Type"]
        target.close()
        kept = {"path": self.path, "status": answer.status, "contentType": kind, "body": body.decode()}
        self.server.answers.append(kept)
        self.send_response(answer.status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(body)

    do_POST = do_GET
