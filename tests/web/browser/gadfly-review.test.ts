import { expect, test } from "vitest";
import { hostedProviders, openApp } from "./support/app.ts";

const SOUND = "The ferry left at six and reached the island before dark.";
const DRAFT = `# Ferries\n\n${SOUND}\n\nStudies show that people who travel by sea are calmer.\n`;
const draft = { files: { "draft.md": DRAFT }, at: "write/draft.md" };
const annotate = (fields: object) => ({
  calls: [["writing_annotate", { quote: "are calmer", category: "evidence", severity: "high", ...fields }]],
});
const judge = { model: "small", replies: [{ text: { 1: { explanation: false, rule: false, question: false } } }] };

test("gadfly-review: typing stays smooth while the model is slow, and stale requests are dropped", async () => {
  const app = await openApp({ ...draft, script: [{ replies: [{ delay: 60 }] }] });
  await expect.poll(() => app.modelRequests()).toHaveLength(1);
  const typed = "We stayed on the deck all the way home.";
  await app.type("End", `\n${typed}`);
  expect(await app.editorText()).toContain(typed);
  await expect.poll(() => app.read("draft.md")).toBe(`${DRAFT}\n${typed}`);
  const waiting = async () => (await app.modelRequests()).filter(({ abandoned }) => !abandoned);
  await expect.poll(async () => (await waiting()).map(({ text }) => text.includes(typed))).toEqual([true]);
  expect(await app.highlighted()).toHaveLength(1);
});

test("gadfly-review: highlights appear on problematic sentences only", async () => {
  const app = await openApp(draft);
  await expect.poll(() => app.highlighted()).toEqual(["Studies show"]);
  expect(await app.page.locator(".cm-content").getAttribute("spellcheck")).toBe("true");

  await app.click("Quiet");
  await app.type("End", "\nExperts agree that the crossing is safe.");
  await expect.poll(() => app.read("draft.md")).toContain("is safe.");
  expect(await app.highlighted()).toEqual([]);
  await app.page.keyboard.press("Control+Enter");
  await expect.poll(() => app.highlighted()).toEqual(["Studies show", "Experts agree"]);
});

test("gadfly-review: the hover card explains and never rewrites", async () => {
  const rewrite = {
    explanation: 'Replace with "sleep nine minutes longer than drivers do".',
    rule: "Give the evidence for a claim.",
    question: "Calmer than whom?",
    ruleId: "no-baseline",
  };
  const app = await openApp({
    ...draft,
    script: [judge, { replies: [{ ...annotate(rewrite), text: "Rewrite as: sailors rest well." }] }],
  });
  await app.pointAt("are calmer");
  const card = await app.page.getByRole("dialog").innerText();
  expect(card).toMatch(/Give the evidence.*The explanation is withheld.*Calmer than whom\?/s);
  expect(await app.page.locator("body").innerText()).not.toMatch(/nine minutes|sailors/);
  expect(await app.texts(".flag-card button")).toEqual(["Dismiss", "Mute this rule"]);
  await app.expectAccessible();
  expect(app.read("draft.md")).toBe(DRAFT);
});

test("gadfly-review: a card shows the other end of its remark, and goes when that end changes", async () => {
  const remark = annotate({ relatedQuote: "before dark", ruleId: "contradiction" });
  const app = await openApp({ ...draft, script: [{ replies: [remark] }] });
  await expect.poll(() => app.highlighted()).toContain("are calmer");
  await app.page.route("**/analyze", (route) => route.abort());
  await app.type("Home", "A new opening.\n\n");
  await app.pointAt("are calmer");
  expect(await app.page.getByRole("dialog").locator("q").innerText()).toBe("before dark");
  await app.expectAccessible();
  await app.click("Go to line 5");
  await app.page.keyboard.type("at dawn");
  expect(await app.editorText()).toContain("the island at dawn.");
  expect(await app.highlighted()).toEqual(["Studies show"]);
});

test("gadfly-review: editing moves a highlight with its words, and clears it when they change", async () => {
  const app = await openApp(draft);
  await expect.poll(() => app.highlighted()).toEqual(["Studies show"]);
  await app.page.route("**/analyze", (route) => route.abort());
  await app.type("Home", "😀 A new opening.\n\n");
  expect(await app.highlighted()).toEqual(["Studies show"]);

  await app.page.keyboard.press("F8");
  await app.page.keyboard.press("ArrowRight");
  const devtools = await app.page.context().newCDPSession(app.page);
  for (const text of ["に", "にほ"]) {
    await devtools.send("Input.imeSetComposition", { text, selectionStart: text.length, selectionEnd: text.length });
  }
  await devtools.send("Input.insertText", { text: "日本" });
  await expect.poll(() => app.highlighted()).toEqual([]);
  expect(await app.editorText()).toContain("S日本tudies show");
});

test("gadfly-review: highlights follow the scrolling, span lines, and go with the page", async () => {
  const long = `${DRAFT}\n${`${SOUND}\n\n`.repeat(300)}Experts\nagree that the crossing is safe.\n`;
  const app = await openApp({ ...draft, files: { "draft.md": long } });
  await expect.poll(() => app.highlighted()).toEqual(["Studies show"]);
  await app.type("End", "");
  await expect.poll(() => app.highlighted()).toEqual(["Expertsagree"]);
  await app.page.evaluate("location.hash = '#/files'");
  await expect.poll(() => app.page.evaluate("CSS.highlights.size")).toBe(0);
});

test("gadfly-review: a browser that cannot paint over text gets elements instead", async () => {
  const app = await openApp(draft);
  await app.page.addInitScript("delete CSS.highlights");
  await app.page.reload();
  await app.page.locator(".flag", { hasText: "Studies show" }).click();
  expect(await app.page.getByRole("dialog").innerText()).toMatch(/\?/);
});

test("gadfly-review: a flag is dismissed by keyboard alone, stays away, and can be restored", async () => {
  const app = await openApp(draft);
  await expect.poll(() => app.highlighted()).toHaveLength(1);
  for (const key of ["F8", "Tab", "Enter"]) await app.page.keyboard.press(key);
  await app.sees("Dismissed.");
  app.folder.write("draft.md", `${DRAFT}\nExperts agree that the crossing is safe.\n`);
  await app.page.reload();
  await expect.poll(() => app.highlighted()).toEqual(["Experts agree"]);
  await app.click("Built-in rules");
  await app.click("Restore");
  await expect.poll(() => app.highlighted()).toEqual(["Studies show", "Experts agree"]);
});

test("gadfly-review: nothing goes to a hosted model before the writer allows it, once", async () => {
  const app = await openApp({ ...draft, script: [{ replies: ["Nothing to say."] }], providers: hostedProviders() });
  await app.sees("May relay read your drafts?");
  await app.type("End", "More.");
  await expect.poll(() => app.read("draft.md")).toContain("More.");
  expect(await app.modelRequests()).toEqual([]);
  await app.click("Allow");
  await expect.poll(() => app.modelRequests()).not.toEqual([]);
  await app.page.reload();
  await app.page.getByRole("button", { name: "main" }).waitFor();
});
