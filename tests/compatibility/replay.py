"""Makes calls that are written as data, so that a release's recording can be replayed without the code that made it.

A call is one of {"cli": arguments, "stdin"?}, {"http": "METHOD path", "body"?, "stream"?}, {"mcp": tool, "arguments"},
{"write": files}, {"git": arguments} and {"script": rules for the scripted model}. In its strings, {{answer 3 a.0.id}}
stands for that part of an earlier answer, and {{postgres}} for an empty database.
"""

import contextlib
import json
import re
import threading
from functools import cached_property

from support.github import GitHub
from support.server import Server
from support.stet import TIMEOUT_S


def at(value, path):
    for key in path.split("."):
        value = value[int(key) if isinstance(value, list) else key]
    return value


def leaves(value, path=()):
    """Each scalar and each empty container, with its path."""
    if value and isinstance(value, dict | list):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, str(key)))
    else:
        yield ".".join(path), value


def files_as_text(files):
    """Latin-1 carries any bytes through JSON."""
    return {name: data.decode("latin-1") for name, data in sorted(files.items())}


def title_of(call):
    return " ".join(["stet", *call["cli"]]) if "cli" in call else call.get("http") or f"MCP {call.get('mcp')}"


class Peer(contextlib.AbstractContextManager):
    """`stet mcp` or `stet lsp`, initialised."""

    def __init__(self, stet, command):
        self.framed = command == "lsp"
        self.process = stet.start(command)
        self.watchdog = threading.Timer(5 * TIMEOUT_S, self.process.kill)
        self.watchdog.start()
        client = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}
        self.capabilities = self.request("initialize", client)["result"]["capabilities"]

    def __exit__(self, *_):
        self.watchdog.cancel()
        self.process.kill()
        self.process.communicate()

    def receive(self):
        line = self.process.stdout.readline()
        if not self.framed:
            return json.loads(line)
        self.process.stdout.readline()
        return json.loads(self.process.stdout.read(int(line.split(b":")[1])))

    def request(self, method, params):
        body = json.dumps({"jsonrpc": "2.0", "id": method, "method": method, "params": params}).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body) if self.framed else body + b"\n")
        self.process.stdin.flush()
        while (message := self.receive()).get("id") != method:
            pass
        return message


class Caller(contextlib.ExitStack):
    def __init__(self, stet, model, postgres):
        super().__init__()
        self.stet, self.model, self.postgres = stet, model, postgres
        self.answers = []
        providers = {"scripted": model.provider(), "second": model.provider(model="other")}
        prices = {name: {"input": 1, "output": 2} for name in ("main", "small", "other")}
        stet.configure({"providers": providers, "models": prices, "merge": {"useLLM": False}})
        stet.env |= self.enter_context(GitHub(stet)).env

    @cached_property
    def server(self):
        server = Server(self.stet)
        self.callback(server.stop)
        return server

    @cached_property
    def mcp(self):
        return self.enter_context(Peer(self.stet, "mcp"))

    def earlier(self, match):
        try:
            return at(self.answers[int(match[1])], match[2])
        except (LookupError, TypeError):
            return "missing"  # The call that should have given it is reported.

    def make(self, call):
        """Gives {"status", "body"}, or {} for a call that only prepares the next."""
        text = re.sub(r"{{answer (\d+) (\S+?)}}", self.earlier, json.dumps(call))
        text = re.sub("{{postgres}}", lambda _: self.postgres.new_database(), text)
        self.answers.append(self.answer(json.loads(text)))
        return self.answers[-1]

    def answer(self, call):
        match call:
            case {"cli": arguments}:
                done = self.stet.run(*arguments, stdin=call.get("stdin", ""), code=None)
                return {"status": done.code, "body": parsed(done.out or done.err)}
            case {"http": route}:
                headers = {"Accept": "text/event-stream"} if call.get("stream") else {}
                answer = self.server.send(*route.split(), call.get("body"), headers)
                return {"status": answer.status, "body": dict(answer.events) if headers else parsed(answer.text)}
            case {"mcp": name, "arguments": arguments}:
                result = self.mcp.request("tools/call", {"name": name, "arguments": arguments}).get("result")
                return {"status": "error" if not result or result.get("isError") else "ok", "body": result}
            case {"write": files}:
                for name, text in files.items():
                    self.stet.write(name, text.encode("latin-1"))
            case {"git": arguments}:
                self.stet.git(*arguments)
            case {"script": rules}:
                self.model.load(rules)
        return {}

    def observe(self, call):
        """Makes the call, and gives all that came of it by path: the answer, the files changed, what a model heard."""
        before, asked = self.stet.tree(), len(self.model.requests)
        answer = self.make(call)
        if not answer:
            return {}
        after = self.stet.tree()
        changed = files_as_text({name: data for name, data in after.items() if before.get(name) != data})
        heard = "\n".join(request.text for request in self.model.requests[asked:])
        seen = answer | {"written": changed, "touched": " ".join([*changed, *sorted(before.keys() - after.keys())])}
        if "heard" in call:
            seen["heard"] = call["heard"] in heard
        return dict(leaves(seen))


def parsed(text):
    """One JSON value, or a list of JSON lines, or else the text."""
    with contextlib.suppress(ValueError):
        return json.loads(text)
    with contextlib.suppress(ValueError):
        return [json.loads(line) for line in text.splitlines()]
    return text
