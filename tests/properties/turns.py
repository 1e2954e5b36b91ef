"""Random turns of two agents, with a person typing between their calls, held against a model of the blocks.

After each call, the locked blocks are as they were and all else that it wrote stands; undoing the repair brings back
every byte. After the turns, undoing them leaves just what the person did.
"""

import random
import re
import tempfile
from pathlib import Path

from properties.rounds import Round
from support.agents import AGENTS, Agent, commit
from support.stet import Stet

FORMS = {
    "py": "def {0}(x):\n    y = step(x, {1})\n    return y\n",
    "js": "function {0}(x) {{\n  const y = step(x, {1});\n  return y;\n}}\n",
    "md": "## {0}\n\nIt takes a step of {1}.\n",
}
GAPS = {"py": "\n\n", "js": "\n", "md": "\n"}


class World:
    """Each file is a dict of its blocks' values by their names, or absent."""

    def __init__(self, seed, stet):
        self.random, self.stet, self.count = random.Random(seed), stet, 0
        self.language = self.random.choice(list(FORMS))
        self.ending = self.random.choice(["\n", "\n", "\r\n"])
        self.has_git = self.random.random() < 0.8
        names = [f"{name}.{self.language}" for name in ("src/a", "src/deep/b", "c", "tests/t", "db/m")]
        self.files = {name: {self.new_name(): self.new_number() for _ in range(4)} for name in names}
        self.add_only, self.whole = names[3:]
        self.kept = {name: set(self.random.sample(list(self.files[name]), 2)) for name in names[:2]}
        self.committed = set(self.files[self.add_only])
        self.without_agents = {name: dict(blocks) for name, blocks in self.files.items()}
        self.touched = {"person": set(), "agent": set()}  # Files, and the blocks in them.
        self.story = []

    def new_number(self):
        self.count += 1
        return 1000 + self.count

    def new_name(self):
        return f"block{self.new_number()}"

    def text_of(self, blocks):
        text = GAPS[self.language].join(FORMS[self.language].format(*block) for block in blocks.items())
        return text.replace("\n", self.ending).encode()

    def write(self, name, blocks):
        (self.stet.root / name).unlink() if blocks is None else self.stet.write(name, self.text_of(blocks))

    def differs_from(self, files):
        """Blank lines aside, and whichever side of a block that came back a new one has landed on."""
        tree = {name: text for name, text in self.stet.tree().items() if name != ".stetlocks"}

        def blocks_in(text):
            return sorted(block.strip() for block in re.split(rb"(?m)^(?=def |function |## )", text) if block.strip())

        found = {name: blocks_in(text) for name, text in tree.items()}
        return found != {name: blocks_in(self.text_of(blocks)) for name, blocks in files.items()}

    def locked_in(self, name):
        if name == self.add_only:
            return self.committed if self.has_git else set(self.files[name])
        return self.kept.get(name, set())

    def change_by_agent(self, name):
        """What it writes, and what should be left of that."""
        old = self.files[name]
        if self.random.random() < 0.15 and name not in self.touched["person"]:
            return None, old if name == self.whole or self.locked_in(name) else None
        new = dict(old)
        for block in self.random.sample(list(old), min(len(old), self.random.randint(0, 3))):
            if block not in self.touched["person"]:
                self.touched["agent"].add(block)
                new[block] = self.new_number()
                if self.random.random() < 0.3 and name not in self.touched["person"] and len(new) > 1:
                    del new[block]
        if self.random.random() < 0.5 and len(new) == len(old):
            blocks = list(new.items())
            blocks.insert(self.random.randint(0, len(blocks)), (self.new_name(), self.new_number()))
            new = dict(blocks)
        left = {block: (old if block in self.locked_in(name) else new).get(block) for block in new | old}
        order = [*old] if len(new) < len(old) else [*new]
        return new, old if name == self.whole else {block: left[block] for block in order if left[block]}

    def plan_call(self):
        plan = {name: self.change_by_agent(name) for name in self.random.sample(list(self.files), 2)}
        if self.random.random() < 0.4:
            name = f"{self.random.choice(['src', 'new/folder', 'db'])}/{self.new_name()}.{self.language}"
            blocks = {self.new_name(): self.new_number()}
            plan[name] = blocks, None if name.startswith("db") else blocks
        return plan

    def type_between_calls(self):
        """In a block that no agent has touched, of a file that the hooks look at."""
        name = self.random.choice([*self.kept, self.add_only, self.whole])
        blocks = [block for block in self.without_agents[name] if block not in self.touched["agent"]]
        if blocks:
            block = self.random.choice(blocks)
            old, new = self.files[name][block], self.new_number()
            self.files[name][block] = self.without_agents[name][block] = new
            self.touched["person"] |= {name, block}
            self.stet.write(name, self.stet.read(name).replace(f" {old}", f" {new}"))
            self.story.append(f"the person changes {block} of {name}")


def play_call(world, agent, other):
    stet, plan = world.stet, world.plan_call()
    call = agent.shell_call(" ".join(name for name in plan if world.random.random() < 0.5))
    beside = world.random.choice([None, None, agent, other])
    world.story.append(f"{agent.name} writes {plan}" + (f", beside a call of {beside.name}" if beside else ""))
    if beside:
        beside.before(idle := beside.shell_call("sleep 1"))
    agent.before(call)
    for name, (written, left) in plan.items():
        world.write(name, written)
        world.files[name] = left
    world.files = {name: blocks for name, blocks in world.files.items() if blocks is not None}
    written = stet.tree()
    ends = [lambda: agent.after(call)] + ([lambda: beside.after(idle)] if beside else [])
    told = "".join(end().user for end in world.random.sample(ends, len(ends)))
    if world.differs_from(world.files):
        return "WRONG REPAIR"
    if bool(told) != (stet.tree() != written):
        return "WRONG MESSAGE"
    if told and world.random.random() < 0.3:
        change = re.search(r"stet undo (\w+)", told)[1]
        stet.run("undo", change)
        if stet.tree() != written:
            return "LOST"
        stet.run("redo", change)
    return None


def play_turns(world):
    stet = world.stet
    for name, blocks in world.files.items():
        world.write(name, blocks)
    locks = [f"keep {name}:{block}" for name, blocks in world.kept.items() for block in sorted(blocks)]
    stet.write(".stetlocks", "\n".join([*locks, "add-only tests/**", "keep db/**\n"]))
    if world.has_git:
        stet.git("init", "-q")
        commit(stet)
    agent, other = (Agent(stet, name) for name in world.random.sample(AGENTS, 2))
    other.start("idle")
    for turn in range(world.random.randint(1, 2)):
        agent.start(f"turn {turn}")
        for _ in range(world.random.randint(1, 3)):
            if failure := play_call(world, agent, other):
                return failure
            if world.random.random() < 0.4:
                world.type_between_calls()
        if agent.stop().user:
            return "WRONG MESSAGE"
    if other.stop().user or world.differs_from(world.files):
        return "WRONG END"
    changes = stet.run("log", "--json", "-n", "99").json["changes"]
    for change in changes:
        if "put back" not in change["summary"] and stet.run("undo", change["id"], code=None).code:
            return "undo refused"
    if world.differs_from(world.without_agents):
        return "WRONG UNDO"
    is_exact = all(stet.tree()[name] == world.text_of(blocks) for name, blocks in world.without_agents.items())
    return "restored" if is_exact else "other blank lines"


def play(seed, _driver):
    with tempfile.TemporaryDirectory() as folder:
        world = World(seed, Stet(Path(folder)))
        outcome = play_turns(world)
        facets = {"language": world.language, "kind": "git" if world.has_git else "no git"}
        evidence = {"story": "\n".join(world.story), "expected": world.files, "without agents": world.without_agents}
        return Round(
            seed, facets, evidence | {name: text.decode() for name, text in world.stet.tree().items()}, outcome
        )


def holds(rounds):
    return all(each.outcome == "restored" for each in rounds)
