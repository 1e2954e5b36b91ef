import { expect, test } from "vitest";
import { hostedProviders, openApp } from "./support/app.ts";

const DESIGN = "# Design\n\n## Cache\n\nEntries live one hour.\n\n## Queue\n\nJobs retry twice.\n";
const design = { files: { "design.md": DESIGN }, at: "edit/design.md" };
const replacing = (old: string, text: string) => `<<<<<<< SEARCH\n${old}\n=======\n${text}\n>>>>>>> REPLACE\n`;
const mark = (quote: string, reason: string) => ({ directive: "MODIFY", quote, reason });
const BOTH =
  replacing("Entries live one hour.", "Entries live one day.") + replacing("Jobs retry twice.", "Jobs never retry.");

test("an edit from request to undo", async () => {
  const asking = { text: { actionable: false, questions: ["For how long?"] } };
  const marking = { text: { type: "MODIFY", marks: [mark("## Cache", "Change the lifetime of entries")] } };
  const script = [
    { model: "small", replies: [asking, marking] },
    { model: "main", replies: [BOTH] },
  ];
  const app = await openApp({ ...design, script });
  await app.request("keep entries longer");
  await app.sees("For how long?");
  await app.request("make it a day");
  await app.sees("Change the lifetime of entries");
  await app.sees("% confident");
  expect(await app.texts(".marked.modify")).toContain("Entries live one hour.");
  expect((await app.modelRequests())[1]?.text).toContain("For how long?");
  await app.expectAccessible();

  await app.click("Generate");
  await expect.poll(() => app.texts(".held-back .change-head")).toEqual(["Design > Queue"]);
  await app.expectAccessible();
  expect(app.read("design.md")).toBe(DESIGN);
  await app.type("End", "\nTyped meanwhile.");
  await app.click("Apply 1 change");
  const edited = `${DESIGN.replace("one hour", "one day")}\nTyped meanwhile.`;
  await expect.poll(app.editorText).toBe(edited);
  expect(app.read("design.md")).toBe(edited);
  expect((await app.texts(".cost")).at(-1)).toMatch(/\d tokens/);

  await app.click("Undo");
  await expect.poll(app.editorText).toBe(`${DESIGN}\nTyped meanwhile.`);
  await app.click("History");
  await app.page.locator(".history").getByRole("button", { name: "Redo" }).click();
  await expect.poll(app.editorText).toBe(edited);
});

test("a locked block holds through a new name and dropped marks", async () => {
  const marking = { text: { type: "MODIFY", marks: [mark("## Queue", "Stop retrying the jobs")] } };
  const script = [
    { model: "small", replies: [marking] },
    { model: "main", replies: [BOTH] },
  ];
  const app = await openApp({ ...design, script });
  await app.click("Lock Cache");
  await app.click("Cache");
  await app.page.keyboard.press("End");
  await app.page.keyboard.type(" layer");
  await app.request("stop the retries");
  await app.click("Drop the marks");
  await expect.poll(() => app.texts(".held-back .change-head")).toEqual(["Design > Cache layer"]);
  await app.click("Reject all");
  await app.sees("Nothing was written.");
  expect(app.read("design.md")).toBe(DESIGN.replace("Cache", "Cache layer"));
});

test("a suggestion lands on the selected words after more typing, or nowhere", async () => {
  const script = [{ replies: [{ text: { suggestions: [{ text: "swift", category: "clarity" }] } }] }];
  const app = await openApp({ files: { "a.md": "A quick dog and a quick" }, at: "edit/a.md", script });
  const askAboutLastWord = async () => {
    for (const key of ["Control+End", "Control+Shift+ArrowLeft"]) await app.page.locator(".cm-content").press(key);
    await app.page.getByRole("button", { name: "Suggest" }).click();
    await app.page.locator(".suggestion").waitFor();
  };
  await askAboutLastWord();
  await app.type("Home", "A quick start. ");
  await app.type("End", " fox");
  await app.page.locator(".suggestion").click();
  await expect.poll(() => app.read("a.md")).toBe("A quick start. A quick dog and a swift fox");

  await askAboutLastWord();
  await app.page.locator(".cm-content").press("Backspace");
  await app.page.locator(".suggestion").click();
  await app.sees("Those words have changed");
  expect(await app.editorText()).toBe("A quick start. A quick dog and a swift fo");
});

test("with no model a literal edit works, and the rest says how to set one", async () => {
  const app = await openApp(design);
  await app.request("make it sing");
  await app.page.getByRole("alert").getByText("stet init").waitFor();
  await app.request('replace "twice" with "once"');
  await app.click("Apply 1 change");
  await expect.poll(() => app.read("design.md")).toBe(DESIGN.replace("twice", "once"));
});

test("directives typed in the text are carried out with no request", async () => {
  const app = await openApp({ files: { "a.py": "def old():\n    pass\n\n\nx = 1\n" }, at: "edit/a.py" });
  await app.type("Home", "# DELETE THIS\n");
  await app.click("Carry out 1 typed directive");
  await app.click("Apply 1 change");
  await expect.poll(() => app.read("a.py")).toBe("x = 1\n");
  await expect.poll(() => app.texts(".directives button")).toEqual([]);
});

test("a request goes to a hosted model only once the user allows it", async () => {
  const app = await openApp({ ...design, script: [{ replies: ["Nothing to say."] }], providers: hostedProviders() });
  await app.request("what is this about?");
  await app.sees("May relay read your files?");
  await app.expectAccessible();
  await app.click("Cancel");
  await app.page.getByRole("link", { name: "Reviews" }).click();
  await app.click("Start review");
  await app.click("Cancel");
  expect(await app.modelRequests()).toEqual([]);

  await app.page.getByRole("link", { name: "Edit" }).click();
  await app.request("what is this about?");
  await app.click("Allow");
  await expect.poll(() => app.modelRequests()).not.toEqual([]);
  await app.request("and the queue?");
  await expect.poll(() => app.texts(".request")).toHaveLength(2);
  await app.page.getByRole("link", { name: "Write" }).click();
  await app.sees("May relay read your drafts?");
});
