import { expect, test } from "vitest";
import { openApp } from "./support/app.ts";

const note = { files: { "note.md": "\uFEFFred fox\r\n\r\ngrey dog\n" }, at: "write/note.md" };

test("files are found, opened and created by keyboard alone, at phone width too", async () => {
  const app = await openApp({ files: { "essays/café.md": "Coffee.", "src/main.py": "x = 1\n" } });
  await app.sees("No model is set");
  await app.expectAccessible();
  await app.page.keyboard.type("cafe");
  await app.page.keyboard.press("Enter");
  await expect.poll(app.editorText).toBe("Coffee.");

  await app.page.keyboard.press("Control+k");
  await app.page.getByRole("button", { name: "New file" }).press("Enter");
  await app.page.keyboard.type("ideas/first\n");
  await app.sees("Start writing");
  await app.page.keyboard.type("Hello");
  await expect.poll(() => app.read("ideas/first.md")).toBe("Hello");

  await app.page.setViewportSize({ width: 360, height: 700 });
  for (const [name, ready] of Object.entries({
    Files: "Recent",
    Write: "1 word",
    Edit: "What should change?",
    Reviews: "No reviews yet",
    Stats: "Nothing has",
  })) {
    await app.goTo(name);
    await app.sees(ready);
    const overflows = "[document.body, document.querySelector('main')].some((it) => it.scrollWidth > it.clientWidth)";
    expect(await app.page.evaluate(overflows), name).toBe(false);
  }
});

test("a change on disk is merged with what is typed, and every other byte stands", async () => {
  const app = await openApp(note);
  await app.type("Home", "A ");
  app.folder.write("note.md", "\uFEFFred fox\r\n\r\nbrown dog\n");
  await expect.poll(() => app.read("note.md")).toBe("\uFEFFA red fox\r\n\r\nbrown dog\n");
  await expect.poll(app.editorText).toBe("A red fox\n\nbrown dog\n");
  app.folder.write("note.md", "Only this.");
  await expect.poll(app.editorText).toBe("Only this.");
});

test("markup in a file's name, in a document and in a model's reply is only text", async () => {
  const markup = '<img src=x onerror="document.title=1">';
  const name = `${markup} #1?%.md`;
  const script = [
    { model: "small", replies: [{ text: { type: "QUESTION", marks: [] } }] },
    { model: "main", replies: [`It says <b>${markup}</b>`] },
  ];
  const app = await openApp({ files: { [name]: `# ${markup}\n\n<script>alert(1)</script>\n` }, script });
  await app.page.getByRole("link", { name }).click();
  await app.sees("<script>alert(1)</script>");
  await app.page.getByRole("link", { name: "Edit" }).click();
  await app.request(`what is ${markup}?`);
  await expect.poll(() => app.texts(".answer")).toEqual([`It says <b>${markup}</b>`]);
  expect(await app.texts("h1")).toEqual([name]);
  expect(await app.page.locator("body :is(img:not(.cm-widgetBuffer), b, script)").count()).toBe(0);
  expect(await app.page.title()).toBe(`${name} · Stet`);
});

test("without the cookie the page asks for the token", async () => {
  const app = await openApp(note);
  await app.sees("red fox");
  await app.page.context().clearCookies();
  await app.page.reload();
  await app.page.getByLabel("Token").fill("a guess");
  await app.click("Open");
  await app.sees("not this server’s token");
  await app.page.getByLabel("Token").fill(app.folder.env.STET_TOKEN ?? "");
  await app.click("Open");
  await app.sees("red fox");
});

test("a file too large to save opens read-only, and follows the disk", async () => {
  const log = `${"0123456789".repeat(10)}\n`.repeat(170_000);
  const app = await openApp({ files: { "big.csv": `first\n${log}` }, at: "edit/big.csv" });
  await app.sees("This file is read-only here.");
  await app.type("Home", "typed");
  expect((await app.texts(".cm-line"))[0]).toBe("first");
  app.folder.write("big.csv", `second\n${log}`);
  await app.sees("second");
});

test("Markdown is coloured as it is typed, and lists go on", async () => {
  const app = await openApp({ files: { "a.md": "Plain words\n\n" }, at: "write/a.md" });
  await app.type("End", "# A title\n\n1. some *bold* words\nsecond\n");
  await app.page.keyboard.press("Backspace");
  await app.page.keyboard.type("see www.example.com");
  expect(await app.editorText()).toBe(
    "Plain words\n\n# A title\n\n1. some *bold* words\n2. second\n   see www.example.com",
  );
  expect((await app.texts(".t-h1")).join("")).toBe("# A title");
  expect((await app.texts(".t-emphasis")).join("")).toBe("*bold*");
  await expect.poll(() => app.texts(".t-markup")).toContain("www.example.com");
});

test("Files has folders and dates, and finds words in the text, also across a line break", async () => {
  const long = `${"Filler.\n\n".repeat(200)}The Keeper’s lamp\nwas lit.\n`;
  const app = await openApp({ files: { "book/one/a.md": long, "book/b.md": "B", "top.md": "T" } });
  await expect
    .poll(() => app.texts(".row > :not(svg)"))
    .toEqual(["book", "2 files", "just now", "top.md", "", "just now"]);
  await app.page.getByRole("link", { name: "book" }).click();
  await expect.poll(() => app.texts(".row .name")).toEqual(["one", "b.md"]);
  await app.page.keyboard.type("keeper's lamp was");
  await app.page.getByRole("link", { name: "line 401" }).click();
  await app.sees("The Keeper’s lamp");
});

test("a new file's name may have a full stop, a blank one is asked for again, and a .docx says what to do", async () => {
  const app = await openApp({ files: { "report.docx": "PK\u0003\u0004\u0000" } });
  await app.page.getByRole("link", { name: "report.docx" }).click();
  await app.sees("pandoc './report.docx' -o './report.md'");
  await app.click("Close");
  await app.click("New file");
  await app.page.keyboard.type("  \n");
  await app.sees("Give the file a name");
  await app.page.keyboard.type("Chapter 1. The harbour\n");
  await app.sees("Start writing");
  expect(app.read("Chapter 1. The harbour.md")).toBe("");
});

test("every key after Ctrl K goes to the search, also after the arrows, and the exact name comes first", async () => {
  const files = { "plan-b.md": "B", "a/planet.md": "P", "plan.md": "The one.", "note.md": "Mine." };
  const app = await openApp({ files, at: "write/note.md" });
  await app.sees("Mine.");
  await app.page.route("**/api/files", (route) => setTimeout(() => route.fallback(), 500));
  await app.page.keyboard.press("Control+k");
  await app.page.keyboard.type("pla");
  await app.sees("3 files by name");
  await app.page.keyboard.press("ArrowDown");
  await app.page.keyboard.type("n\n");
  await expect.poll(app.editorText).toBe("The one.");
  expect(app.read("note.md")).toBe("Mine.");
});

test("Python is indented by four", async () => {
  const app = await openApp({ files: { "a.py": "x = 1\n" }, at: "edit/a.py" });
  await app.type("End", "def f():\nreturn x");
  expect(await app.editorText()).toBe("x = 1\ndef f():\n    return x");
});
