"""What the tests of `stet edit` share: texts, and replies as a model would write them."""

from support.scripted_model import Reply
from support.stet import PROJECT

DESIGN = (PROJECT / "examples" / "design.md").read_text()
KICK = '$: sound("bd*4")\n'
HATS = '$: sound("hh*8")\n'
BASS = '$: note("c2 e2").sound("sawtooth")\n'
SONG = KICK + HATS + BASS
QUIET_KICK = '$: sound("bd*4").gain(0.6)\n'


def mark(directive, quote, reason="Do as the request says", **more):
    return {"directive": directive, "quote": quote.strip(), "reason": reason} | more


def block(number, directive="MODIFY", **more):
    return {"reason": "Do as the request says", "block": str(number), "directive": directive} | more


def triage(kind, *marks):
    return {"type": kind, "marks": list(marks), "actionable": True, "questions": []}


def whole(text, name="song.strudel"):
    return f"{name}\n```\n{text}```\n"


def swap(old, new, name=""):
    return f"{name}\n<<<<<<< SEARCH\n{old}=======\n{new}>>>>>>> REPLACE\n"


def pairs(*changes):
    """Each is a file, the old text and the new."""
    keys = ("file_path", "old_string", "new_string")
    return Reply(calls=[("edit_file", dict(zip(keys, change, strict=True))) for change in changes])


def tools(*calls, explanation="Done."):
    return {"doc_tools": list(calls), "explanation": explanation}


def tool(action, header, **fields):
    return {"action": f"{action}_section", "section_header": header} | fields


def edit(stet, name, request, *flags, code=0, env=None):
    """Runs `stet edit --yes --json`, and gives the JSON."""
    asked = ["-m", request] if request else []
    return stet.run("edit", name, *asked, "--yes", "--json", *flags, code=code, env=env).json


def edit_with(stet, request, *arguments, code=0):
    """As edit(), with any files or none."""
    return stet.run("edit", *arguments, "-m", request, "--yes", "--json", code=code).json
