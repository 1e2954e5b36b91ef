"""A stand-in for GitHub's REST API on loopback, for one pull request of a real repository.

It keeps the rules that the real one is known for: pages, rate limits, and a 422 for a whole review if one of its
comments is out of place.
"""

import json
import re
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qs, unquote, urlsplit

TOKEN = "token-for-the-stand-in"
REPOSITORY = "acme/shop"
NUMBER = 7
PULL = f"/repos/{REPOSITORY}/pulls/{NUMBER}"
STATUSES = {"A": "added", "D": "removed", "M": "modified"}
MOST_BODY = 65_536


class GitHub:
    def __init__(self, stet, base="main", head="feature"):
        self.folder, self.git_env, self.base, self.head = stet.root, stet.env, base, head
        self.comments, self.reviews, self.requests = [], [], []
        self.page_size = 100  # The most that it grants.
        self.limits = []  # Each refuses one request: (status, headers, seconds until it lifts).
        self.limited_until, self.impatient = 0, 0
        self.read_only = self.refuses_comments = False
        self.errors = []  # Reasons to refuse any review.
        self.author = {"user": {"login": "github-actions[bot]", "type": "Bot"}, "author_association": "NONE"}
        self.server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
        self.server.github = self
        self.url = f"http://127.0.0.1:{self.server.server_port}"
        self.env = {"GITHUB_API_URL": self.url, "GITHUB_TOKEN": TOKEN, "GITHUB_REPOSITORY": REPOSITORY}
        threading.Thread(target=self.server.serve_forever, args=(0.01,), daemon=True).start()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server.shutdown()
        self.server.server_close()

    def git(self, *arguments):
        return subprocess.run(
            ["git", *arguments], cwd=self.folder, env=self.git_env, capture_output=True
        ).stdout.decode()

    def sha(self, ref):
        return self.git("rev-parse", ref).strip()

    def files(self, head=None):
        diff = ["diff", "--no-renames", f"{self.base}...{head or self.head}"]
        fields = self.git(*diff, "--name-status", "-z").split("\0")[:-1]
        files = []
        for status, name in zip(fields[::2], fields[1::2], strict=True):
            _, mark, hunks = self.git(*diff, "--", name).partition("\n@@")
            patch = {"patch": "@@" + hunks.removesuffix("\n")} if mark else {}
            files.append({"filename": name, "status": STATUSES[status], "changes": hunks.count("\n"), **patch})
        return files

    def fault_in(self, comment, files):
        side, last = comment.get("side"), comment["line"]
        first = comment.get("start_line", last)
        if side not in ("LEFT", "RIGHT") or len(comment["body"]) > MOST_BODY or self.refuses_comments:
            return "invalid comment"
        if "start_line" in comment and (first >= last or comment.get("start_side") != side):
            return "start_line must precede line"
        patch = next((file.get("patch", "") for file in files if file["filename"] == comment["path"]), "")
        for numbers in re.findall(r"(?m)^@@ -(\d+),?(\d*) \+(\d+),?(\d*)", patch):
            start, count = numbers[:2] if side == "LEFT" else numbers[2:]
            if int(start) <= first and last < int(start) + int(count or 1):
                return None
        return "line must be part of the diff"

    def add_review(self, review):
        if self.read_only:
            return 403, {"message": "Resource not accessible by integration"}, {}
        files = self.files(review["commit_id"])
        errors = self.errors + [fault for comment in review["comments"] if (fault := self.fault_in(comment, files))]
        if errors or review.get("event") != "COMMENT" or not 0 < len(review["body"]) <= MOST_BODY:
            return 422, {"message": "Unprocessable Entity", "errors": errors}, {}
        self.reviews.append(review | self.author)
        self.comments += [comment | self.author | {"reactions": {"-1": 0}} for comment in review["comments"]]
        return 200, {"html_url": f"{self.url}/review/{len(self.reviews)}"}, {}

    def page(self, path, query, items):
        size = min(int(query.get("per_page", [30])[0]), self.page_size)
        number = int(query.get("page", [1])[0])
        link = {"Link": f'<{self.url}{path}?per_page={size}&page={number + 1}>; rel="next"'}
        return 200, items[(number - 1) * size : number * size], link if number * size < len(items) else {}

    def answer(self, method, target, token, body):
        path, query = urlsplit(target).path, parse_qs(urlsplit(target).query)
        self.requests.append((method, target))
        if time.time() < self.limited_until:
            self.impatient += 1
            return 403, {"message": "You did not wait."}, {}
        if self.limits:
            status, headers, seconds = self.limits.pop(0)
            self.limited_until = time.time() + seconds
            return status, {"message": "API rate limit exceeded"}, headers
        if token not in (None, f"Bearer {TOKEN}") or (method == "POST" and not token):
            return 401, {"message": "Bad credentials"}, {}
        if (method, path) == ("POST", f"{PULL}/reviews"):
            return self.add_review(json.loads(body))
        lists = {
            f"{PULL}/files": self.files,
            f"{PULL}/comments": self.comments.copy,
            f"{PULL}/reviews": self.reviews.copy,
        }
        if path in lists:
            return self.page(path, query, lists[path]())
        if path == PULL:
            ends = {end: {"ref": ref, "sha": self.sha(ref)} for end, ref in (("base", self.base), ("head", self.head))}
            return 200, {"title": "Add discounts", "body": None, "changed_files": len(self.files()), **ends}, {}
        if path == "/user" and self.author["user"]["type"] != "Bot":
            return 200, self.author["user"], {}
        if "/contents/" in path and (
            text := self.git("show", f"{query['ref'][0]}:{unquote(path.split('/contents/')[1])}")
        ):
            return 200, text, {}
        return 404, {"message": "Not Found"}, {}


class Handler(BaseHTTPRequestHandler):
    def log_message(self, *_):
        pass

    def do_GET(self):
        sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        status, body, headers = self.server.github.answer(self.command, self.path, self.headers["Authorization"], sent)
        data = (body if isinstance(body, str) else json.dumps(body)).encode()
        self.send_response(status)
        for header in (headers | {"Content-Length": len(data)}).items():
            self.send_header(*header)
        self.end_headers()
        self.wfile.write(data)

    do_POST = do_GET
