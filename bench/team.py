#!/usr/bin/env python3
"""Two servers on one PostgreSQL: first undisturbed, then with one killed and the database restarted.

Needs tests/ on PYTHONPATH. Fails if a request fails while nothing is wrong, or if an acknowledged edit is lost.
"""

import argparse
import http.client
import json
import os
import random
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from support.postgres import Postgres

TOKEN = "a-token-for-this-benchmark-only"
DOCUMENT = "# Plan\n\nIt is important to note that the cache is very fast.\n\n## Log\n\n- start\n"
REQUESTS_FOR_EACH_DOCUMENT = 80


class Server:
    def __init__(self, stet: str, folder: Path, url: str) -> None:
        (folder / "work").mkdir(parents=True)
        (folder / "config.yaml").write_text(json.dumps({"store": url, "provider": "builtin"}))
        env = {"PATH": os.environ["PATH"], "HOME": str(folder), "STET_HOME": str(folder / "state"), "STET_TOKEN": TOKEN}
        command = [stet, "serve", "work", "--port", "0", "--config", "config.yaml"]
        self.process = subprocess.Popen(command, cwd=folder, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        assert self.process.stdout
        self.port = int(re.findall(rb":(\d+)", self.process.stdout.readline())[0])

    def call(self, path: str, body: dict[str, Any] | None = None) -> Any:
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=60)
        try:
            headers = {"Authorization": f"Bearer {TOKEN}", "Content-Type": "application/json"}
            connection.request("POST" if body else "GET", path, json.dumps(body) if body else None, headers)
            response = connection.getresponse()
            answer = response.read()
        finally:
            connection.close()
        if response.status != 200:
            raise ConnectionError(f"{path}: {response.status} {answer!r}")
        return json.loads(answer)

    def megabytes(self) -> float:
        return int(re.findall(r"VmRSS:\s*(\d+)", Path(f"/proc/{self.process.pid}/status").read_text())[0]) / 1024


class Load:
    """Sends each request to a random live server, as a load balancer would."""

    def __init__(self, servers: list[Server], requests: int) -> None:
        self.servers = servers
        self.requests = requests
        count = max(1, requests // REQUESTS_FOR_EACH_DOCUMENT)
        self.sessions = [servers[0].call("/api/sessions", {"design_doc": DOCUMENT})["session_id"] for _ in range(count)]
        self.acknowledged: list[tuple[str, str]] = []
        self.failures: list[str] = []
        self.megabytes: list[float] = []

    def send(self, number: int) -> None:
        chance = random.Random(number)
        server, session = chance.choice(list(self.servers)), chance.choice(self.sessions)
        try:
            match chance.randrange(10):
                case 0 | 1 | 2:
                    item = f"- item {number}."
                    chat = {"session_id": session, "message": f'Add "{item}" to the Log section'}
                    if not server.call("/api/chat", chat)["design_doc_updated"]:
                        raise ConnectionError(f"{item} was not added")
                    self.acknowledged.append((session, item))
                case 3 | 4 | 5:
                    server.call(f"/api/sessions/{session}")
                case 6:
                    server.call("/api/sessions", {"design_doc": DOCUMENT})
                case 7:
                    server.call("/api/locate", {"text": DOCUMENT, "quote": "the cache is very fast"})
                case 8:
                    server.call(
                        "/api/apply", {"text": DOCUMENT, "anchor": {"quote": "very fast"}, "replacement": "quick"}
                    )
                case _:
                    note = {"noteId": session, "docVersion": number, "plainText": f"{DOCUMENT}\nDraft {number}.\n"}
                    server.call(
                        "/api/gadfly/analyze",
                        note | {"editorId": str(number), "changedRanges": [{"from": 0, "to": 70}]},
                    )
        except (OSError, http.client.HTTPException) as failure:
            self.failures.append(str(failure))

    def run(self, clients: int, events: dict[int, Callable[[], None]]) -> float:
        """Gives the seconds taken. Each event happens just before the request of its number."""
        in_turn = threading.Lock()

        def send(number: int) -> None:
            if number in events:
                with in_turn:
                    events[number]()
            self.send(number)
            if (number + 1) % (self.requests // 4) == 0:
                self.megabytes.append(self.servers[0].megabytes())

        began = time.monotonic()
        with ThreadPoolExecutor(clients) as pool:
            list(pool.map(send, range(self.requests)))
        return time.monotonic() - began

    def lost(self) -> int:
        documents = {
            session: self.servers[0].call(f"/api/sessions/{session}")["design_doc"] for session in self.sessions
        }
        return sum(documents[session].count(item) != 1 for session, item in self.acknowledged)


def measure(servers: list[Server], postgres: Postgres, requests: int, clients: int) -> bool:
    def kill_one() -> None:
        victim = servers[1]
        victim.process.kill()
        victim.process.wait()
        servers.remove(victim)

    sound = True
    for name, events in [
        ("undisturbed", {}),
        ("kill and restart", {requests * 2 // 5: kill_one, requests * 3 // 5: lambda: postgres.control("restart")}),
    ]:
        load = Load(servers, requests)
        seconds = load.run(clients, events)
        lost = load.lost()
        print(
            f"{name:17} {requests} requests in {seconds:.0f} s, {len(load.failures)} failed, "
            f"{len(load.acknowledged)} edits acknowledged, {lost} lost; "
            f"MB after each quarter: {', '.join(f'{mb:.0f}' for mb in load.megabytes)}"
        )
        if load.failures and not events:
            print(f"  first failure: {load.failures[0]}")
        sound &= lost == 0 and bool(load.acknowledged) and (bool(events) or not load.failures)
    return sound


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--stet", required=True)
    parser.add_argument("--requests", type=int, default=20_000)
    parser.add_argument("--clients", type=int, default=64)
    options = parser.parse_args()
    postgres = Postgres()
    servers: list[Server] = []
    try:
        with tempfile.TemporaryDirectory() as scratch:
            url = postgres.new_database()
            servers += [Server(os.path.abspath(options.stet), Path(scratch, name), url) for name in "ab"]
            return 0 if measure(servers, postgres, options.requests, options.clients) else 1
    finally:
        for server in servers:
            server.process.kill()
        postgres.close()


if __name__ == "__main__":
    sys.exit(main())
