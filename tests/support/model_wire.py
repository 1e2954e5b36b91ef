"""The five wire formats from the server's side: reading a request, and writing a reply whole or as a stream."""

import json


def api_of(path):
    routes = {"/messages": "anthropic", "/responses": "openai-responses", "/models/": "gemini", "/api/": "ollama"}
    return next((api for part, api in routes.items() if part in path), "openai-chat")


def text_of(content):
    if isinstance(content, list):
        return "".join(text_of(part) for part in content)
    if isinstance(content, dict):
        return content.get("text") or text_of(content.get("parts"))
    return content or ""


def read_turns(api, body):
    """As {role, text}, where the role is system, user, assistant or tool."""
    system = text_of(body.get("system") or body.get("instructions") or body.get("systemInstruction"))
    turns = [{"role": "system", "text": system}] if system else []
    for item in body.get("messages") or body.get("contents") or (body["input"] if api == "openai-responses" else []):
        content = item.get("content", item.get("parts"))
        parts = content if isinstance(content, list) else [item]
        results = [result for part in parts if (result := tool_result_of(part)) is not None]
        turns += [{"role": "tool", "text": result} for result in results]
        if not results and "role" in item:
            turns.append({"role": item["role"].replace("model", "assistant"), "text": text_of(content)})
    return turns


def tool_result_of(part):
    if "functionResponse" in part:
        return next(iter(part["functionResponse"]["response"].values()))
    return {"tool_result": part.get("content"), "function_call_output": part.get("output")}.get(part.get("type"))


def read_tools(body):
    tools = [each for tool in body.get("tools", []) for each in tool.get("functionDeclarations", [tool])]
    return [tool.get("function", tool)["name"] for tool in tools]


def read_schema(body):
    places = [
        body.get("output_config", {}).get("format", {}).get("schema"),
        body.get("text", {}).get("format", {}).get("schema"),
        body.get("response_format", {}).get("json_schema", {}).get("schema"),
        body.get("generationConfig", {}).get("responseJsonSchema"),
        body.get("format"),
    ]
    return next((schema for schema in places if schema), None)


def pieces(text):
    size = max(16, len(text) // 20)
    return [text[i : i + size] for i in range(0, len(text), size)]


def as_text(arguments):
    return arguments if isinstance(arguments, str) else json.dumps(arguments)


def stop_word(reply, done, tool, truncated, refused):
    words = {"done": tool if reply.calls else done, "truncated": truncated, "refused": refused}
    return words.get(reply.stop, reply.stop)


def named_events(events):
    return [f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events]


def data_events(events):
    return [f"data: {as_text(event)}\r\n\r\n" for event in events]


def anthropic(reply, used):
    stop = stop_word(reply, "end_turn", "tool_use", "max_tokens", "refusal")
    usage = {"input_tokens": used[0] - reply.cached, "cache_read_input_tokens": reply.cached, "output_tokens": used[1]}
    blocks = []  # Each as it starts, its deltas, and what they add up to.
    if reply.thinking:
        deltas = [
            {"type": "thinking_delta", "thinking": reply.thinking},
            {"type": "signature_delta", "signature": "signed"},
        ]
        blocks.append(({"type": "thinking"}, deltas, {"thinking": reply.thinking, "signature": "signed"}))
    if reply.text:
        deltas = [{"type": "text_delta", "text": piece} for piece in pieces(reply.text)]
        blocks.append(({"type": "text", "text": ""}, deltas, {"text": reply.text}))
    for i, (name, arguments) in enumerate(reply.calls):
        deltas = [{"type": "input_json_delta", "partial_json": piece} for piece in pieces(as_text(arguments))]
        start = {"type": "tool_use", "id": f"toolu_{i}", "name": name, "input": {}}
        blocks.append((start, deltas, {"input": arguments}))
    message = {"id": "msg_1", "type": "message", "role": "assistant", "content": []}
    events = [{"type": "message_start", "message": message | {"usage": usage | {"output_tokens": 1}}}]
    for index, (start, deltas, _) in enumerate(blocks):
        events.append({"type": "content_block_start", "index": index, "content_block": start})
        events += [{"type": "content_block_delta", "index": index, "delta": delta} for delta in deltas]
        events.append({"type": "content_block_stop", "index": index})
    events.append({"type": "message_delta", "delta": {"stop_reason": stop}, "usage": {"output_tokens": used[1]}})
    whole = message | {"content": [start | end for start, _, end in blocks], "stop_reason": stop, "usage": usage}
    return whole, named_events([*events, {"type": "message_stop"}])


def openai_responses(reply, used):
    output = []
    if reply.thinking:
        output.append({"type": "reasoning", "id": "rs_1", "summary": [], "encrypted_content": "signed"})
    if reply.text:
        content = [{"type": "output_text", "text": reply.text, "annotations": []}]
        output.append(
            {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}
        )
    for i, (name, arguments) in enumerate(reply.calls):
        output.append({"type": "function_call", "call_id": f"call_{i}", "name": name, "arguments": as_text(arguments)})
    reason = stop_word(reply, None, None, "max_output_tokens", "content_filter")
    whole = {
        "status": "incomplete" if reason else "completed",
        "incomplete_details": reason and {"reason": reason},
        "output": output,
        "usage": {
            "input_tokens": used[0],
            "output_tokens": used[1],
            "input_tokens_details": {"cached_tokens": reply.cached},
        },
    }
    deltas = [{"type": "response.output_text.delta", "delta": piece} for piece in pieces(reply.text)]
    last = {"type": f"response.{whole['status']}", "response": whole}
    return whole, named_events([{"type": "response.created"}, *deltas, last])


def openai_chat(reply, used):
    stop = stop_word(reply, "stop", "tool_calls", "length", "content_filter")
    usage = {
        "prompt_tokens": used[0],
        "completion_tokens": used[1],
        "prompt_tokens_details": {"cached_tokens": reply.cached},
    }
    thinking = {"reasoning_content": reply.thinking} if reply.thinking else {}
    deltas = [{"role": "assistant"} | thinking] + [{"content": piece} for piece in pieces(reply.text)]
    calls = []
    for i, (name, arguments) in enumerate(reply.calls):
        start = {"id": f"call_{i}", "type": "function", "function": {"name": name, "arguments": ""}}
        calls.append(start | {"function": {"name": name, "arguments": as_text(arguments)}})
        parts = [start] + [{"function": {"arguments": piece}} for piece in pieces(as_text(arguments))]
        deltas += [{"tool_calls": [{"index": i} | part]} for part in parts]
    message = {"role": "assistant", "content": reply.text, "tool_calls": calls} | thinking
    chunks = [{"choices": [{"delta": delta}]} for delta in deltas]
    chunks += [{"choices": [{"delta": {}, "finish_reason": stop}]}, {"choices": [], "usage": usage}, "[DONE]"]
    return {"choices": [{"message": message, "finish_reason": stop}], "usage": usage}, data_events(chunks)


def gemini(reply, used):
    signature = {"thoughtSignature": "c2lnbmVk"} if reply.thinking else {}
    parts = [{"text": reply.thinking, "thought": True}] if reply.thinking else []
    parts += [{"text": piece} for piece in pieces(reply.text)]
    parts += [{"functionCall": {"name": name, "args": arguments}} | signature for name, arguments in reply.calls]

    def last(parts):
        stop = stop_word(reply, "STOP", "STOP", "MAX_TOKENS", "SAFETY")
        usage = {"promptTokenCount": used[0], "candidatesTokenCount": used[1], "cachedContentTokenCount": reply.cached}
        return {
            "candidates": [{"content": {"role": "model", "parts": parts}, "finishReason": stop}],
            "usageMetadata": usage,
        }

    chunks = [{"candidates": [{"content": {"role": "model", "parts": [part]}}]} for part in parts]
    return last(parts), data_events([*chunks, last([{"text": ""}])])


def ollama(reply, used):
    stop = stop_word(reply, "stop", "stop", "length", "stop")
    end = {"done": True, "done_reason": stop, "prompt_eval_count": used[0], "eval_count": used[1]}
    calls = [{"function": {"name": name, "arguments": arguments}} for name, arguments in reply.calls]
    thinking = {"thinking": reply.thinking} if reply.thinking else {}
    parts = [thinking] + [{"content": piece} for piece in pieces(reply.text)] + [{"tool_calls": [c]} for c in calls]
    lines = [{"message": {"role": "assistant", "content": ""} | part, "done": False} for part in parts] + [end]
    whole = {"message": {"role": "assistant", "content": reply.text, "tool_calls": calls} | thinking} | end
    return whole, [json.dumps(line) + "\n" for line in lines]


WRITERS = {
    "anthropic": anthropic,
    "openai-responses": openai_responses,
    "openai-chat": openai_chat,
    "gemini": gemini,
    "ollama": ollama,
}


def write_embeddings(api, vectors):
    if api == "gemini":
        return {"embeddings": [{"values": vector} for vector in vectors]}
    if api == "ollama":
        return {"embeddings": vectors}
    return {"data": [{"index": i, "embedding": vector} for i, vector in enumerate(vectors)]}
