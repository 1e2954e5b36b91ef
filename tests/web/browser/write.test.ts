import { expect, test } from "vitest";
import { openApp } from "./support/app.ts";

const SOUND = "The ferry left at six and reached the island before dark.";
const DRAFT = `${SOUND}\n\nStudies show that people who travel by sea are calmer.\n`;
const writing = (text: string) => ({ files: { "draft.md": text }, at: "write/draft.md" });
const call = (quote: string, fields: object) => [
  "writing_annotate",
  {
    quote,
    category: "evidence",
    severity: "high",
    explanation: "A reader may doubt it.",
    question: "How do you know?",
    ...fields,
  },
];
const judge = {
  model: "small",
  replies: [
    {
      text: Object.fromEntries([1, 2].map((number) => [number, { explanation: false, rule: false, question: false }])),
    },
  ],
};

test("a card lies in the margin if there is room, marks both ends, and else lies under its words", async () => {
  const calls = [
    call("are calmer", { relatedQuote: "before dark", ruleId: "contradiction", rule: "Agree with yourself" }),
  ];
  const app = await openApp({ ...writing(DRAFT), script: [judge, { replies: [{ calls }] }] });
  const box = async (selector: string) =>
    (await app.page.locator(selector).last().boundingBox()) ?? expect.unreachable();
  await app.pointAt("are calmer");
  await expect.poll(() => app.texts(".flag-end")).toEqual(["before dark", "are calmer"]);
  const text = await box(".cm-content");
  await expect.poll(async () => (await box(".flag-card")).x).toBeGreaterThanOrEqual(text.x + text.width - 1);

  await app.page.setViewportSize({ width: 390, height: 700 });
  await app.click("2 flags");
  expect(await app.texts(".colour-key .flag")).toEqual(["clarity", "structure", "evidence", "tone", "logic"]);
  await app.expectAccessible();
  await app.page.locator(".flag-list .entry", { hasText: "Studies show" }).click();
  await expect.poll(() => app.texts(".flag-end")).toEqual(["Studies show"]);
  const words = await box(".flag-end");
  await expect.poll(async () => (await box(".flag-card")).y).toBeGreaterThanOrEqual(words.y + words.height);
});

test("muting a rule that the model made up leaves its category, and Unmute brings it back and keeps the focus", async () => {
  const calls = [call("before dark", { rule: "Give the hour" })];
  const app = await openApp({ ...writing(DRAFT), script: [judge, { replies: [{ calls }] }] });
  await app.pointAt("before dark");
  await app.click("Mute this rule");
  await app.sees("That rule is muted");
  await app.page.reload();
  await expect.poll(app.highlighted).toEqual(["Studies show"]);
  await app.click("main");
  await app.click("Unmute");
  await expect.poll(app.highlighted).toEqual(["before dark", "Studies show"]);
  expect(await app.page.locator("dialog :focus").count()).toBe(1);
});

test("the page says how much the model has read, and it reads on as you scroll", async () => {
  const long = Array.from({ length: 300 }, (_, index) => `${SOUND} That was day ${index}.\n\n`).join("");
  const app = await openApp({ ...writing(long), script: [{ replies: ["Nothing to flag."] }] });
  const share = async () => Number(/\d+/.exec((await app.texts(".coverage")).join())?.[0] ?? 0);
  await expect.poll(share).toBeGreaterThan(0);
  const first = await share();
  await app.type("End", "");
  await expect.poll(share).toBeGreaterThan(first);
  await app.click("Ask Gadfly");
  await expect.poll(() => app.texts(".coverage")).toEqual([""]);
});

test("a model's failure is said plainly, and goes once it answers", async () => {
  const app = await openApp({
    ...writing(DRAFT),
    script: [{ replies: [{ fault: { status: 500 } }, "Nothing to flag."] }],
  });
  await app.sees("since the model failed");
  await app.sees("The model has not read this yet");
  expect(await app.highlighted()).toEqual(["Studies show"]);
  await app.expectAccessible();
  await app.click("Try again");
  await expect.poll(() => app.texts(".banner, .coverage")).toEqual([""]);
});

test("built-in flags come while the model hangs in more tabs than the browser has connections", async () => {
  const app = await openApp({ ...writing(DRAFT), script: [{ replies: [{ delay: 60 }] }] });
  for (let tabs = 1; tabs <= 6; tabs++) {
    await expect.poll(app.modelRequests.bind(app)).toHaveLength(tabs);
    app.folder.write(`${tabs}.md`, `${DRAFT}\nThat was day ${tabs}.\n`);
    await (await app.openTab(`write/${tabs}.md`)).sees("1 flag");
  }
});

test("hard-wrapped text flows and keeps its breaks, and front matter is not counted", async () => {
  const wrapped = `---\ntitle: Four words in here\n---\n\n${SOUND} We stood\nat the rail.\n\nA short line\nof verse.\n`;
  const app = await openApp(writing(wrapped));
  await app.sees("21 words");
  expect((await app.texts(".cm-line")).slice(4, 8)).toEqual([
    `${SOUND} We stood at the rail.`,
    "",
    "A short line",
    "of verse.",
  ]);
  await app.select("rail");
  await app.page.keyboard.type("bow");
  await expect.poll(() => app.read("draft.md")).toBe(wrapped.replace("rail", "bow"));
});

test("Ctrl B and Ctrl I set and lift emphasis, on a selection and while typing", async () => {
  const app = await openApp(writing("A red fox "));
  await app.select("red");
  for (const key of ["b", "i", "b"]) await app.page.keyboard.press(`Control+${key}`);
  await app.type("End", "");
  for (const words of ["ran off", "."]) {
    await app.page.keyboard.press("Control+b");
    await app.page.keyboard.type(words);
  }
  expect(await app.editorText()).toBe("A *red* fox **ran off**.");
  await app.select("off");
  await app.page.keyboard.press("Control+b");
  await app.type("Home", "# Title\n\n- ");
  for (const key of ["a", "b"]) await app.page.keyboard.press(`Control+${key}`);
  expect(await app.editorText()).toBe("# **Title**\n\n- **A *red* fox ran off.**");
});
