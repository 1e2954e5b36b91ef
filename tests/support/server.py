"""Runs `stet serve` on a free loopback port. Every JSON answer is checked against the OpenAPI description."""

import http.client
import json
import re
import signal
import socket
from dataclasses import dataclass
from functools import cached_property
from urllib.parse import parse_qs, urlsplit

import jsonschema
from support.stet import TIMEOUT_S


@dataclass
class Answer:
    status: int
    headers: http.client.HTTPMessage
    text: str

    @property
    def json(self):
        return json.loads(self.text)

    @property
    def events(self):
        return [(name, json.loads(data)) for name, data in re.findall(r"event: (\w+)\ndata: (.*)\n\n", self.text)]


class Server:
    def __init__(self, stet, *arguments, env=None):
        self.process = stet.start("serve", "--port", 0, *arguments, env=env)
        self.url = self.process.stdout.readline().decode().strip()
        assert self.url, self.process.stderr.read().decode()
        self.port = urlsplit(self.url).port
        self.token = parse_qs(urlsplit(self.url).query).get("token", [(env or {}).get("STET_TOKEN")])[0]

    def stop(self):
        """Gives the exit code."""
        self.process.send_signal(signal.SIGTERM)
        try:
            self.process.communicate(timeout=TIMEOUT_S)
        finally:
            self.process.kill()
        return self.process.returncode

    def connect(self):
        return socket.create_connection(("127.0.0.1", self.port), TIMEOUT_S)

    def begin(self, method, path, body=None, headers=None):
        """Sends a request and gives its connection. A header set to None is left out."""
        headers = {"Authorization": f"Bearer {self.token}"} | (headers or {})
        connection = http.client.HTTPConnection("127.0.0.1", self.port, timeout=TIMEOUT_S)
        data = json.dumps(body) if isinstance(body, dict) else body
        connection.request(method, path, data, {name: value for name, value in headers.items() if value is not None})
        return connection

    def send(self, method, path, body=None, headers=None):
        connection = self.begin(method, path, body, headers)
        try:
            response = connection.getresponse()
            return Answer(response.status, response.headers, response.read().decode())
        finally:
            connection.close()

    @cached_property
    def openapi(self):
        return self.send("GET", "/api/openapi.json").json

    @property
    def operations(self):
        return [(method.upper(), path) for path, methods in self.openapi["paths"].items() for method in methods]

    def check(self, value, schema):
        jsonschema.Draft202012Validator(schema | {"components": self.openapi["components"]}).validate(value)

    def operation_for(self, method, path):
        for template, operations in self.openapi["paths"].items():
            if re.fullmatch(template.replace("{id}", "[^/]+"), urlsplit(path).path):
                return operations[method.lower()]
        raise AssertionError(f"{path} is not described")

    def call(self, method, path, body=None, status=200):
        """Asserts the status. Gives the JSON, or of a failure its `error`."""
        answer = self.send(method, path, body)
        assert answer.status == status, answer.text
        if status != 200:
            self.check(answer.json, {"$ref": "#/components/schemas/Error"})
            return answer.json["error"]
        operation = self.operation_for(method, path)
        if body:
            self.check(body, operation["requestBody"]["content"]["application/json"]["schema"])
        self.check(answer.json, operation["responses"]["200"]["content"]["application/json"]["schema"])
        return answer.json

    def get(self, path, /, status=200):
        return self.call("GET", path, None, status)

    def post(self, path, /, status=200, **body):
        return self.call("POST", path, body, status)

    def put(self, path, /, status=200, **body):
        return self.call("PUT", path, body, status)
