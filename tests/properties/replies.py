"""Spells one edit in each reply format.

A line is (identity, text), so that a diff shows the lines that were meant and not others that look the same.
"""

import difflib
import json

FORMATS = ("search_replace", "unified_diff", "begin_patch", "json_pairs", "whole_file", "sketch")
ELISIONS = {"md": "<!-- ... existing content ... -->", "js": "// ... existing code ..."}
ELISIONS["json"] = ELISIONS["js"]


def texts(lines):
    return [text for _, text in lines]


def joined(lines):
    return "".join(f"{text}\n" for _, text in lines)


def hunks(old, new, context):
    """Each as (old lines, new lines, signed lines, first line), with enough context to fit one place."""
    while True:
        found = []
        for group in difflib.SequenceMatcher(None, old, new, autojunk=False).get_grouped_opcodes(context):
            signed = []
            for tag, a, b, c, d in group:
                signed += [(" " if tag == "equal" else "-") + text for text in texts(old[a:b])]
                signed += ["+" + text for text in texts(new[c:d]) if tag != "equal"]
            found.append((old[group[0][1] : group[-1][2]], new[group[0][3] : group[-1][4]], signed, group[0][1] + 1))
        quotes = [joined(hunk[0]).strip() for hunk in found]
        whole = joined(old)
        if context > len(old) or all(quote and whole.find(quote) == whole.rfind(quote) for quote in quotes):
            return found
        context += 1


def spell(rng, form, file, old, new):
    parts = hunks(old, new, rng.randint(2, 3) if form == "sketch" else rng.randint(1, 3))
    extension = file.rpartition(".")[2]
    match form:
        case "search_replace":
            return "".join(
                f"{file}\n<<<<<<< SEARCH\n{joined(a)}=======\n{joined(b)}>>>>>>> REPLACE\n\n" for a, b, _, _ in parts
            )
        case "unified_diff":
            lines = [f"--- a/{file}", f"+++ b/{file}"]
            for a, b, signed, first in parts:
                lines += [f"@@ -{first},{len(a)} +{first},{len(b)} @@", *signed]
            return "\n".join(lines) + "\n"
        case "begin_patch":
            lines = [line for _, _, signed, _ in parts for line in ("@@", *signed)]
            return "\n".join(["*** Begin Patch", f"*** Update File: {file}", *lines, "*** End Patch\n"])
        case "json_pairs":
            edits = [{"old_string": joined(a), "new_string": joined(b)} for a, b, _, _ in parts]
            return json.dumps({"file_path": file, "edits": edits})
        case "whole_file":
            return f"Here is the full file:\n\n{file}\n`````{extension}\n{joined(new)}`````\n"
        case "sketch":
            gap = ELISIONS.get(extension, "# ... existing code ...") + "\n"
            head = gap if parts and parts[0][3] > 1 else ""
            tail = gap if parts and parts[-1][0][-1] != old[-1] else ""
            return f"{file}\n`````{extension}\n{head}{gap.join(joined(b) for _, b, _, _ in parts)}{tail}`````\n"
        case "section_tools":
            tool = {"action": "update_section", "section_header": next(t for t in texts(old) if t.startswith("# "))}
            tools = [tool | {"find_text": joined(a)[:-1], "replace_text": joined(b)[:-1]} for a, b, _, _ in parts]
            return json.dumps({"doc_tools": tools})
