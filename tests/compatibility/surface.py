"""Reads what a binary offers, and says what of a recorded offer has been lost."""

import re

from compatibility.replay import Peer, leaves

TYPE_NAMES = {dict: "object", list: "array", str: "string", bool: "boolean", int: "number", float: "number"}


def commands_of(stet):
    """For each command: its flags, whether each takes a value, and how many arguments it needs and takes."""
    commands, waiting = {}, re.findall(r"(?m)^  ([a-z]+(?: [a-z]+)?)  ", stet.run("--help").out)
    while waiting:
        name = waiting.pop(0)
        text = stet.run(*name.split(), "--help").out.split("\nExamples:")[0]
        waiting += re.findall(rf"(?m)^  ({name} [a-z]+)  ", text)
        flags = {}
        for short, long, value in re.findall(r"(?m)^ {2,6}(?:(-\w), )?(--[\w-]+)( [A-Z])?", text):
            flags |= {flag: bool(value) for flag in (short, long) if flag}
        usage = re.search(rf"Usage: stet {name}(.*)", text)[1].replace("[OPTIONS]", "")
        arguments = re.sub(r"--\S+ \S+", "", usage).split()
        commands[name] = {
            "flags": flags,
            "requiredFlags": re.findall(r" (--\S+)", usage),
            "leastArguments": sum(not argument.startswith("[") for argument in arguments),
            "mostArguments": 999 if "..." in usage else len(arguments),
        }
    return commands


def resolved(node, document):
    if "$ref" not in node:
        return node
    target = document
    for key in node["$ref"].split("/")[1:]:
        target = target[key]
    return resolved(target, document) | {key: value for key, value in node.items() if key != "$ref"}


def fields_of(schema, document):
    """Flattens a JSON Schema into {path: {types, values, required}}, however it is split into parts."""
    fields = {}

    def visit(node, path, inside, optional=False):
        field = fields.setdefault(path, {})
        if not isinstance(node, dict) or node.get("$ref", "") in inside:
            return
        inside = inside | ({node["$ref"]} if "$ref" in node else set())
        node = resolved(node, document)
        values = [value for value in node.get("enum", [node.get("const")]) if value is not None]
        types = node.get("type", [type_of(value) for value in values])
        for key, more in (("types", [types] if isinstance(types, str) else types), ("values", values)):
            if more:
                field[key] = sorted({*field.get(key, []), *more})
        for name, inner in node.get("properties", {}).items():
            visit(inner, f"{path}.{name}", inside)
        for name in [] if optional else node.get("required", []):
            fields.setdefault(f"{path}.{name}", {})["required"] = True
        for key, step in (("items", "[]"), ("additionalProperties", ".*")):
            if isinstance(node.get(key), dict):
                visit(node[key], path + step, inside)
        for part in node.get("allOf", []):
            visit(part, path, inside, optional)
        choices = [part for part in node.get("oneOf", []) + node.get("anyOf", []) if part.get("type") != "null"]
        for part in node.get("oneOf", []) + node.get("anyOf", []):
            visit(part, path, inside, optional or len(choices) > 1)

    visit(schema, "$", set())
    return fields


def routes_of(document):
    def body_fields(holder):
        content = resolved(holder, document).get("content", {})
        return fields_of(content["application/json"]["schema"], document) if "application/json" in content else {}

    routes = {}
    for path, operations in document["paths"].items():
        for method, operation in operations.items():
            request = body_fields(operation.get("requestBody", {}))
            for parameter in (resolved(each, document) for each in operation.get("parameters", [])):
                if parameter["in"] == "query":
                    request[f"$.?{parameter['name']}"] = {"required": parameter.get("required", False)}
            success = operation["responses"]["200"]
            routes[f"{method.upper()} {path}"] = {
                "request": request,
                "response": body_fields(success),
                "mediaTypes": sorted(resolved(success, document).get("content", {})),
            }
    return routes


def offer_of(caller):
    with Peer(caller.stet, "lsp") as editor:
        capabilities = editor.capabilities
    tools = caller.mcp.request("tools/list", {})["result"]["tools"]
    return {
        "commands": commands_of(caller.stet),
        "routes": routes_of(caller.server.send("GET", "/api/openapi.json").json),
        "tools": {
            tool["name"]: {
                "request": fields_of(tool["inputSchema"], tool["inputSchema"]),
                "readOnly": tool.get("annotations", {}).get("readOnlyHint", False),
            }
            for tool in tools
        },
        "lsp": sorted(re.sub(r"\.\d+", "[]", path) + f" = {value}" for path, value in leaves(capabilities)),
    }


def type_of(value):
    return TYPE_NAMES.get(type(value), "null")


def shape_of(value, path="$"):
    """The set of "path: type" in a JSON value."""
    shape = {f"{path}: {type_of(value)}"}
    if isinstance(value, dict):
        shape = shape.union(*(shape_of(inner, f"{path}.{key}") for key, inner in value.items()))
    if isinstance(value, list):
        shape = shape.union(*(shape_of(inner, f"{path}[]") for inner in value))
    return shape


def types_beyond(field, other):
    """The types of `field` that `other` does not allow."""
    allowed = set(other.get("types", []))
    return set(field.get("types", [])) - allowed - ({"integer"} if "number" in allowed else set()) if allowed else set()


def lost_fields(old, new, *, sent):
    """A field that is sent may come to take more types, and one that is received fewer."""
    for path, was in old.items():
        if (now := new.get(path)) is None:
            if path != "$":
                yield f"{path} is gone"
            continue
        if (types_beyond(was, now) if sent else types_beyond(now, was)) - {"null"}:
            yield f"{path} was {was['types']} and is {now['types']}"
        if "values" in now and (values := set(was.get("values", [])) - set(now["values"])):
            yield f"{path} has lost {sorted(values)}"
    for path, now in new.items() if sent else ():
        parent = path.rpartition(".")[0]
        if now.get("required") and not old.get(path, {}).get("required") and (parent in old or parent == "$"):
            yield f"{path} is newly required"


def lost_of_command(old, new):
    for flag, takes_value in old["flags"].items():
        if new["flags"].get(flag) != takes_value:
            yield f"{flag} is gone, or has changed in whether it takes a value"
    yield from (f"{flag} is newly required" for flag in new["requiredFlags"] if flag not in old["requiredFlags"])
    if new["leastArguments"] > old["leastArguments"] or new["mostArguments"] < old["mostArguments"]:
        yield "it needs more arguments, or takes fewer"


def lost_of_route(old, new):
    yield from (f"request {loss}" for loss in lost_fields(old["request"], new["request"], sent=True))
    yield from (f"response {loss}" for loss in lost_fields(old["response"], new["response"], sent=False))
    yield from (f"{media} is gone" for media in old["mediaTypes"] if media not in new["mediaTypes"])


def lost_of_tool(old, new):
    yield from lost_fields(old["request"], new["request"], sent=True)
    if old["readOnly"] and not new["readOnly"]:
        yield "it is no longer read-only"


def losses(old, new):
    found = [f"LSP: {capability} is gone" for capability in old["lsp"] if capability not in new["lsp"]]
    for part, lost_of in (("commands", lost_of_command), ("routes", lost_of_route), ("tools", lost_of_tool)):
        for name, was in old[part].items():
            lost = lost_of(was, new[part][name]) if name in new[part] else ["it is gone"]
            found += [f"{name}: {loss}" for loss in lost]
    return found


def config_with(settings):
    """Nests {"a.b[].c": value}."""
    config = {}
    for key, value in settings.items():
        *parents, last = key.split(".")
        node = config
        for name in parents:
            node = node.setdefault(name[:-2], [{}])[0] if name.endswith("[]") else node.setdefault(name, {})
        node[last] = value
    return config


def config_fault(stet, settings):
    """What Stet says against these settings, if anything. The command reads the config, and calls no provider."""
    stet.configure(config_with(settings))
    done = stet.run("gadfly", "rules", code=None)
    return done.err or (f"exit {done.code}" if done.code else "")
