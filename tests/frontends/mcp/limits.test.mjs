// No answer passes a client's limit, and following what one says gives the rest.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Workspace } from "./support.mjs";

const MOST_BYTES = 36_000;
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));

async function connect(t, files) {
  const work = new Workspace(t, files);
  const { call } = await work.connect();
  const checked = async (tool, args) => {
    const answer = await call(tool, args);
    for (const form of [answer.text, JSON.stringify(answer.data ?? {})]) {
      assert.ok(Buffer.byteLength(form) <= MOST_BYTES, `${tool} gave ${Buffer.byteLength(form)} bytes`);
    }
    return answer;
  };
  return { work, call: checked };
}

/** The data of each answer, calling again with the arguments that its `more` names. */
async function follow(call, tool, args) {
  const parts = [(await call(tool, args)).data];
  while (parts.at(-1).more) {
    assert.ok(parts.length < 100, "the parts never end");
    const named = [...parts.at(-1).more.matchAll(/(\w+)"?: (\d+|"\w+")/g)];
    const next = Object.fromEntries(named.map(([, name, value]) => [name, JSON.parse(value)]));
    parts.push((await call(tool, { ...args, block: undefined, ...next })).data);
  }
  assert.ok(parts.length > 1);
  return parts;
}

test("read gives all of a long file, a long line and a long block, in parts", async (t) => {
  const section = `# Long\n\n${'a "line"\tof text\r\n'.repeat(4000)}`;
  const files = { "lines.md": `${section}# Next\n`, "line.js": `short\n${"字é😀\\".repeat(9000)}\nlast` };
  const { call } = await connect(t, files);
  const joined = async (args) => (await follow(call, "read", args)).map((part) => part.content).join("");
  for (const [path, text] of Object.entries(files)) assert.ok((await joined({ path })) === text, path);
  assert.ok((await joined({ path: "lines.md", block: "Long" })) === section);
});

test("outline lists every block of a long file, in parts", async (t) => {
  const { call } = await connect(t, { "a.js": times(600, (n) => `function f${n}(){}\n`).join("") });
  const names = (await follow(call, "outline", { path: "a.js" })).flatMap((part) => part.blocks.map((b) => b.name));
  assert.deepEqual(
    names,
    times(600, (n) => `f${n}`),
  );
});

test("a long review comes in parts, and its model is asked once", async (t) => {
  const lines = times(60, (n) => `value_${n} = compute_${n}()`);
  const work = new Workspace(t, { "a.py": `${lines.join("\n")}\n` });
  const words = (n) => times(120, (word) => `w${n}x${word}`).join(" ");
  const findings = lines.map((quote, n) => ({ file: "a.py", quote, severity: "high", description: words(n) }));
  const requests = await work.useModel({ text: { summary: "Many.", findings } });
  const { call } = await work.connect();
  const diff = `--- /dev/null\n+++ b/a.py\n@@ -0,0 +1,60 @@\n${lines.map((line) => `+${line}\n`).join("")}`;
  const parts = await follow(call, "review", { diff, verify: false });
  assert.ok(parts.every((part) => JSON.stringify(part).length <= MOST_BYTES));
  assert.equal(new Set(parts.flatMap((part) => part.findings.map((each) => each.lineStart))).size, 60);
  assert.equal((await requests()).filter((request) => request.text.includes(lines[59])).length, 1);
  assert.match((await call("review", { diff })).text, /repeat the call with \\"cursor/);
  assert.match((await call("review", { cursor: "old" })).text, /without `cursor`/);
});

test("a change in a very long line shows just that", async (t) => {
  const half = (name) => times(5000, (n) => `${name}${n}=${n};`).join("");
  const { call } = await connect(t, { "min.txt": `${half("a")}tries=three;${half("b")}` });
  const written = await call("edit_file", { path: "min.txt", edits: [{ oldText: "three", newText: "seven" }] });
  const undone = await call("undo", { changeId: written.data.changeId });
  for (const answer of [written, undone]) {
    assert.ok(JSON.stringify(answer).length < 3000);
    assert.match(answer.text, /tries=three;b0/);
    assert.match(answer.text, /tries=seven;b0/);
  }
});

test("a large change, a large refusal and a long quote fit, and keep their last words", async (t) => {
  const text = times(3000, (n) => `word${n} and more`).join(" ");
  const { call } = await connect(t, { "a.txt": text });
  const adding = times(400, (n) => `*** Add File: folder/with/a/long/name/${n}.txt\n+${'"'.repeat(90)}\n`).join("");
  const added = await call("apply", { reply: `*** Begin Patch\n${adding}*** End Patch` });
  assert.ok(added.data.changeId && added.text.includes(added.data.changeId));
  assert.match(added.data.more, /ran in full.*`read`/);
  assert.ok((await call("undo", { changeId: added.data.changeId })).data.undone);
  const edits = times(300, (n) => ({ oldText: `absent ${n} ${"z".repeat(200)}`, newText: "x" }));
  assert.match((await call("edit_file", { path: "a.txt", edits })).text, /nothing was written/i);
  assert.equal((await call("locate", { path: "a.txt", quote: text })).data.end, text.length);
});

test("a refusal's advice works as it is written", async (t) => {
  const { work, call } = await connect(t, { "a.py": "a = 1\nb = 1\n" });
  const edit = (more, options) => call("edit_file", { path: "a.py", edits: [more], ...options });
  assert.match((await edit({ oldText: "1", newText: "2" })).text, /set replaceAll/);
  await edit({ oldText: "1", newText: "2", replaceAll: true });
  await edit({ oldText: "2", newText: "3", replace_all: true });
  const refused = await edit({ oldText: "a = 3", newText: "a = (" });
  assert.ok(refused.text.includes("check: false") && !refused.text.includes("--no-check"));
  await edit({ oldText: "a = 3", newText: "a = (" }, { check: false });
  assert.equal(work.read("a.py"), "a = (\nb = 3\n");
});
