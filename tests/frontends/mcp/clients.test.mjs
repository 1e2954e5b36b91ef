// Every tool, through each official client in each of its modes.
import assert from "node:assert/strict";
import path from "node:path";
import { test } from "node:test";
import { CLIENTS, until, Workspace } from "./support.mjs";

const CODE = "def total(items):\r\n\treturn sum(items)\r\n\r\n\r\ndef mean(items):\r\n\treturn total(items) / len(items)\r\n";
const NOTES = "# Notes\n\n## Cache\n\nSessions are cached\nfor “ten” minutes.\n\n## Queue\n\nIt is very very slow.\n";
const DIFF = "--- a/sums.py\n+++ b/sums.py\n@@ -1,2 +1,2 @@\n def total(items):\n-\treturn 0\n+\treturn sum(items)\n";

for (const name of Object.keys(CLIENTS)) {
  test(`${name}: lists the tools, edits, and undoes`, async (t) => {
    const work = new Workspace(t, { "sums.py": CODE, "notes.md": NOTES });
    const { client, call } = await work.connect(name);
    if (name.startsWith("client 2")) assert.equal(client.getProtocolEra(), name.split(", ")[1]);
    const { tools } = await client.listTools();
    assert.deepEqual(
      tools.map((tool) => tool.name),
      ["edit_file", "apply", "edit_section", "undo", "outline", "read", "locate", "search", "references", "gadfly", "review"],
    );
    assert.ok(JSON.stringify(tools).length < 6000, "about 1,500 tokens");

    const oldText = "def total(items):\n    return sum(items)";
    const edit = { path: path.join(work.root, "sums.py"), edits: [{ oldText, newText: `${oldText} or 0` }] };
    assert.match((await call("edit_file", { ...edit, dryRun: true })).text, /^```diff\n.*\+\treturn sum\(items\) or 0/s);
    assert.equal(work.read("sums.py"), CODE);
    const written = await call("edit_file", edit);
    assert.equal(written.data.content, written.text);
    assert.equal(work.read("sums.py"), CODE.replace("sum(items)", "sum(items) or 0"));

    await call("edit_section", { path: "notes.md", action: "append_section", section_header: "Cache", content: "New." });
    await call("apply", { reply: "*** Begin Patch\n*** Add File: a/new.txt\n+hello\n*** End Patch" });
    assert.equal(work.read("a/new.txt"), "hello\n");
    await call("undo", { changeId: written.data.changeId });
    assert.equal(work.read("sums.py"), CODE);
    assert.equal(work.read("notes.md"), NOTES.replace("## Queue", "New.\n\n## Queue"));

    const refused = await call("edit_file", { path: "sums.py", edits: [{ oldText: "(items):", newText: "(x):" }] });
    assert.ok(refused.isError);
    assert.match(refused.text, /def total.*def mean.*nothing was written/is);
    await assert.rejects(call("no_such_tool", {}), { code: -32602 });
  });

  test(`${name}: reads, searches and critiques`, async (t) => {
    const work = new Workspace(t, { "sums.py": CODE, "notes.md": NOTES });
    const { call } = await work.connect(name);
    assert.match((await call("outline", { path: "sums.py" })).text, /^5-6 function:mean \| def mean/m);
    const block = await call("read", { path: "notes.md", block: "Queue" });
    assert.equal(block.data.content, "## Queue\n\nIt is very very slow.\n");
    assert.ok(block.text.includes(block.data.revision));
    assert.equal((await call("read", { path: "notes.md", startLine: 3, endLine: 3 })).data.content, "## Cache\n");
    const { data: found } = await call("locate", { path: "notes.md", quote: 'cached for "ten"' });
    assert.deepEqual([found.status, found.startLine, found.text], ["normalized", 5, "cached\nfor “ten”"]);
    assert.match((await call("locate", { path: "sums.py", quote: "def" })).text, /ambiguous.*lines 1 and 5/);
    const [mention] = (await call("references", { name: "Queue" })).data.references;
    assert.deepEqual([mention.file, mention.kind], ["notes.md", "mention"]);
    assert.equal((await call("search", { query: "cached sessions" })).data.hits[0].file, "notes.md");
    assert.ok((await call("gadfly", { path: "notes.md" })).data.annotations.some((flag) => flag.line === 10));
  });

  test(`${name}: a slow review reports progress, blocks nothing, and can be cancelled`, async (t) => {
    const work = new Workspace(t, { "sums.py": CODE });
    const finding = { file: "sums.py", quote: "return sum(items)", severity: "high", description: "Fails on None." };
    const requests = await work.useModel({ text: "{}", delay: 60 }, { text: { summary: "One.", findings: [finding] } });
    const { call } = await work.connect(name);
    const cancel = new AbortController();
    const progress = [];
    const slow = call("review", { diff: DIFF }, { signal: cancel.signal, onprogress: (p) => progress.push(p.progress) });
    await until(async () => (await requests()).length > 0);
    assert.equal((await call("read", { path: "sums.py" })).data.content, CODE);
    assert.ok(progress.length > 0 && progress.every((value, index) => value === index + 1));
    cancel.abort();
    await assert.rejects(slow);
    await until(async () => (await requests())[0].abandoned);
    assert.equal((await call("review", { diff: DIFF })).data.findings[0].lineStart, 2);
  });
}
