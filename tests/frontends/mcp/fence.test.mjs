// What an agent cannot do, whatever it sends.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { Workspace } from "./support.mjs";

const CODE = "# KEEP AS-IS\ndef fixed():\n    return 1\n\n\ndef free():\n    return 2\n\n\ndef other():\n    return 3\n";
const swap = (file, oldText, newText, more) => ({ path: file, edits: [{ oldText, newText }], ...more });
const block = (file, from, to) => `${file}\n<<<<<<< SEARCH\n${from}\n=======\n${to}\n>>>>>>> REPLACE\n`;

async function assertRefused(result, reason) {
  const { isError, text } = await result;
  assert.ok(isError, text);
  assert.match(text, reason);
}

test("a KEEP AS-IS block, `only` and `keep` hold, and then nothing is written", async (t) => {
  const work = new Workspace(t, { "a.py": CODE });
  const { call } = await work.connect();
  const reply = block("a.py", "    return 2", "    return 20") + block("a.py", "    return 3", "    return 30");
  await assertRefused(call("edit_file", swap("a.py", "return 1", "return 10")), /held back.*return 10/s);
  await assertRefused(call("edit_file", swap("a.py", "# KEEP AS-IS\n", "")), /held back/);
  await assertRefused(call("apply", { reply: reply + block("a.py", "    return 1", "    pass") }), /held back/);
  await assertRefused(call("apply", { reply, only: ["free"] }), /held back.*return 30/s);
  await assertRefused(call("apply", { reply, keep: ["free"] }), /held back.*return 20/s);
  assert.equal(work.read("a.py"), CODE);
});

test(".stetlocks binds edits and undos, from the moment that it is written", async (t) => {
  const work = new Workspace(t, { "a.py": CODE });
  const { call } = await work.connect();
  const earlier = await call("edit_file", swap("a.py", "return 2", "return 20"));
  fs.writeFileSync(path.join(work.root, ".stetlocks"), "keep a.py:free\n");
  await assertRefused(call("edit_file", swap("a.py", "def free", "@cached\ndef free")), /locked by \.stetlocks:1/);
  await assertRefused(call("undo", { changeId: earlier.data.changeId }), /locked by \.stetlocks:1/);
  await assertRefused(call("edit_file", swap(".stetlocks", "keep", "# keep")), /holds the locks/);
  assert.equal(work.read("a.py"), CODE.replace("return 2", "return 20"));
});

test("--keep locks files and blocks, even against an undo", async (t) => {
  const work = new Workspace(t, { "a.py": CODE, "tests/t.txt": "one\n" });
  const earlier = await (await work.connect()).call("edit_file", swap("tests/t.txt", "one", "two"));
  const { call } = await work.connect("sdk 1", "--keep", "tests/**", "--keep", "free");
  await assertRefused(call("edit_file", swap("./tests/../tests/t.txt", "two", "three")), /locked/);
  await assertRefused(call("apply", { reply: "*** Begin Patch\n*** Delete File: a.py\n*** End Patch" }), /held back/);
  await assertRefused(call("edit_file", swap("a.py", "return 2", "return 20")), /held back/);
  await assertRefused(call("undo", { changeId: earlier.data.changeId }), /only the changes that it made/);
  const own = await call("edit_file", swap("a.py", "return 3", "return 30"));
  assert.ok(!(await call("undo", { changeId: own.data.changeId })).isError);
  assert.deepEqual([work.read("a.py"), work.read("tests/t.txt")], [CODE, "two\n"]);
});

test("a dryRun inside an edit writes nothing", async (t) => {
  const work = new Workspace(t, { "a.py": CODE });
  const { call } = await work.connect();
  const edits = [{ oldText: "return 2", newText: "return 20", dryRun: true }];
  await assertRefused(call("edit_file", { path: "a.py", edits }), /`dryRun` goes beside `edits`/);
  assert.equal(work.read("a.py"), CODE);
});

test("--read-only neither lists nor runs a tool that writes", async (t) => {
  const work = new Workspace(t, { "a.py": CODE });
  const { client, call } = await work.connect("sdk 1", "--read-only");
  assert.ok((await client.listTools()).tools.every((tool) => tool.annotations.readOnlyHint));
  await assertRefused(call("edit_file", swap("a.py", "return 2", "return 20")), /read-only/);
  assert.equal(work.read("a.py"), CODE);
});

test("no path leaves the root", async (t) => {
  const work = new Workspace(t, { "../outside.md": "private\n", ".git/config": "private\n" });
  fs.symlinkSync("../outside.md", path.join(work.root, "link.md"));
  const { call } = await work.connect();
  for (const file of ["../outside.md", path.join(work.folder, "outside.md"), "link.md", ".git/config"]) {
    await assertRefused(call("edit_file", swap(file, "private", "public")), /outside|\.git/);
    for (const tool of ["read", "outline", "gadfly"]) await assertRefused(call(tool, { path: file }), /outside|\.git/);
  }
  assert.equal(work.read("../outside.md"), "private\n");
});

test("an edit can require the revision that was read", async (t) => {
  const work = new Workspace(t, { "a.py": CODE });
  const { call } = await work.connect();
  const { revision } = (await call("read", { path: "a.py" })).data;
  const { revisions } = (await call("edit_file", swap("a.py", "return 2", "return 20", { revision }))).data;
  await assertRefused(call("edit_file", swap("a.py", "return 3", "return 30", { revision })), /has changed since/);
  const reply = block("a.py", "    return 3", "    return 30");
  await assertRefused(call("apply", { reply, revisions: { "a.py": revision } }), /has changed since/);
  await assertRefused(call("apply", { reply, revision }), /no argument `revision`/);
  assert.ok(!(await call("apply", { reply, revisions })).isError);
});

test("broken syntax needs `check: false`, and a doubtful argument writes nothing", async (t) => {
  const work = new Workspace(t, { "a.py": CODE });
  const { call } = await work.connect();
  await assertRefused(call("edit_file", swap("a.py", "return 2", "return (2")), /syntax|parse/);
  await assertRefused(call("edit_file", swap("a.py", "2", "4", { dry_run: true })), /no argument `dry_run`/);
  await assertRefused(call("edit_file", swap("a.py", "2", "4", { dryRun: "true" })), /must be true or false/);
  await assertRefused(call("undo", {}), /`changeId` is missing/);
  assert.equal(work.read("a.py"), CODE);
  await call("edit_file", swap("a.py", "return 2", "return (2", { check: false }));
  assert.equal(work.read("a.py"), CODE.replace("return 2", "return (2"));
});

test("an edit is taken as it is given, and a section edit that lacks its text writes nothing", async (t) => {
  const notes = "# Notes\r\n\r\n## Cache\r\n\r\nold, old\r\n";
  const work = new Workspace(t, { "a.md": notes });
  const { call } = await work.connect();
  const section = (action, more) => call("edit_section", { path: "a.md", action, section_header: "Cache", ...more });
  await assertRefused(section("update_section", { replace_text: "x" }), /lacks `find_text`/);
  await assertRefused(section("update_section", { find_text: "old" }), /lacks `replace_text`/);
  await assertRefused(section("replace_section"), /lacks `content`/);
  await assertRefused(section("add_section", { replace_text: "x" }), /lacks `content`/);
  await assertRefused(section("rename_section", { content: "x" }), /lacks `new_header`/);
  await assertRefused(call("edit_file", { path: "a.md", edits: [] }), /`edits` must be/);
  await assertRefused(call("edit_file", { path: "a.md", edits: [{ oldText: "old" }] }), /`edits\[0\].newText`/);
  assert.equal(work.read("a.md"), notes);
  const edits = [{ oldText: "old", newText: "<think>\r\nnew", replaceAll: true, comment: "ignored" }];
  await call("edit_file", { path: "a.md", edits });
  assert.equal(work.read("a.md"), notes.replaceAll("old", "<think>\r\nnew"));
});

test("a block with two readings is written only once one is chosen", async (t) => {
  const before = "@retry(times=3)\ndef load(path):\n    return read(path)\n";
  const work = new Workspace(t, { "a.py": before });
  const { call } = await work.connect();
  const reply = "a.py\n```python\n@cache\ndef load(path):\n    return read(path)\n```\n";
  await assertRefused(call("apply", { reply }), /Reading 1:.*Reading 2:.*`readings`/s);
  assert.equal(work.read("a.py"), before);
  await call("apply", { reply, readings: [2] });
  assert.match(work.read("a.py"), /@cache\ndef load/);
});
