import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { type App, openApp } from "./support/app.ts";
import { FLOOR_DIVISION, MEAN, reviewing } from "./support/replies.ts";

const WRONG = MEAN.replace("/", "//");
const constants = (count: number) =>
  Array.from({ length: count }, (_, index) => `v${index + 1} = ${index + 1}\n`).join("");
const remark = (file: string, quote: string, description: string, severity = "low") => ({
  file,
  quote,
  description,
  severity,
  category: "bug",
});

/** Commits `files`, writes `changed` over them, and starts a review. */
async function review(
  files: Record<string, string>,
  changed: Record<string, string>,
  script: object[],
  providers?: Record<string, object>,
): Promise<App> {
  const app = await openApp({ files, script, providers, at: "reviews" });
  app.commitAll();
  for (const [name, text] of Object.entries(changed)) app.folder.write(name, text);
  await app.click("Start review");
  return app;
}

const reviewMean = (script = reviewing([FLOOR_DIVISION]), providers?: Record<string, object>) =>
  review({ "mean.py": MEAN }, { "mean.py": WRONG }, script, providers);
const allReviews = (app: App) => app.page.getByRole("link", { name: "All reviews" }).click();

test("a review shows colours, changed words, both numbers and evidence, and a fix is remembered", async () => {
  const evidence = [{ file: "mean.py", line: 6, quote: "print(mean([1, 2]))" }];
  const verdicts = [{ finding: 1, verdict: "confirmed", reason: "It prints 1.", evidence }];
  const app = await reviewMean(reviewing([FLOOR_DIVISION], verdicts), { north: {}, south: {} });
  await app.sees("north and south agree");
  expect(await app.texts(".diff-line:has(+ .finding) > span")).toEqual(["", "3", "+", "    return total // len(xs)"]);
  expect(await app.texts(".diff-line.removed .old")).toEqual(["3"]);
  expect((await app.texts(".diff-line.added .word")).join("")).toMatch(/^\/+$/);
  expect(await app.texts(".diff-line.added .t-keyword")).toContain("return");
  expect(await app.texts(".description")).toEqual(["Floor division in mean drops the <b>fraction</b>."]);
  expect(await app.texts(".description code")).toEqual(["mean"]);
  expect(await app.texts(".verification .text")).toEqual(["print(mean([1, 2]))"]);
  expect(await app.page.locator(".facts").innerText()).toMatch(/On top of [0-9a-f]{7} /);
  await app.expectAccessible();

  await app.click("Apply fix…");
  await app.click("Apply 1 change");
  await app.sees("The fix is applied.");
  expect(app.read("mean.py")).toBe(MEAN);
  await app.page.reload();
  await app.sees("The fix is applied.");

  await app.page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await app.click("Copy as Markdown");
  await app.sees("Copied.");
  const copied = await app.page.evaluate("navigator.clipboard.readText()");
  expect(copied).toContain("Floor division");
  const [download] = await Promise.all([app.page.waitForEvent("download"), app.click("Download")]);
  await download.saveAs(`${app.folder.home}/review.md`);
  expect(readFileSync(`${app.folder.home}/review.md`, "utf8")).toBe(copied);
});

test("Reject says what it does, and what it leaves out later is counted, shown and can be taken back", async () => {
  const app = await reviewMean();
  await app.click("Reject");
  await app.sees("Later reviews leave this out.");
  await app.page.keyboard.type("Whole numbers are wanted\n");
  await app.sees("Later reviewers are told");
  expect(app.stet(["review", "learned"])).toContain("Whole numbers are wanted");
  await app.page.reload();
  expect(await app.page.getByLabel("Why it is wrong").inputValue()).toBe("Whole numbers are wanted");
  await allReviews(app);
  await app.click("Start review");
  await app.page.getByText("1 finding left out because you rejected").click();
  await app.click("Reject");
  await app.page.getByRole("button", { name: "Reject", pressed: false }).waitFor();
  await allReviews(app);
  await app.click("Start review");
  await app.page.locator(".file .finding").waitFor();
});

test("a dotfile, a rename and findings outside the hunks are shown in their code, and context expands", async () => {
  const deploy = ".github/workflows/deploy.yml";
  const findings = [
    remark(deploy, "on: pull_request", "It deploys strangers' code.", "critical"),
    remark("long.py", "v90 = 90", "Ninety is too many."),
    remark("caller.py", "print(v5)", "This prints text now.", "medium"),
  ];
  const files = {
    [deploy]: "on: push\n",
    "long.py": constants(100),
    "caller.py": "import long\nprint(v5)\n",
    "old.txt": "Same words.\n",
  };
  const app = await openApp({ files, script: reviewing(findings), at: "reviews" });
  app.commitAll();
  app.git("mv", "old.txt", "new.txt");
  app.folder.write(deploy, "on: pull_request\n");
  app.folder.write("long.py", constants(100).replace("v5 = 5", "v5 = 'five'"));
  await app.click("Start review");
  const above = async () => (await app.texts(".diff-line:has(+ .finding) .text")).sort();
  await expect.poll(above).toEqual(["on: pull_request", "print(v5)", "v90 = 90"]);
  expect(await app.texts(".file summary .name")).toContain("old.txt → new.txt");

  app.folder.write("long.py", "rewritten = True\n");
  await app.page.reload();
  await app.sees("The code of 1 finding has changed since.");
  expect(await app.texts(".finding .mark")).toEqual(["Outdated"]);
  await app.click("↓ Next 20");
  await app.sees("v28 = 28");
  await app.click("Show 59 unchanged lines");
  await app.sees("v60 = 60");

  await app.click("Medium 1");
  expect(await app.texts(".finding:visible .description")).toEqual(["This prints text now."]);
  await app.click("All 3");
  const inOrder = await app.texts(".finding .description");
  for (const [key, index] of [
    ["n", 0],
    ["n", 1],
    ["p", 0],
    ["p", 2],
  ] as const) {
    await app.page.keyboard.press(key);
    expect(await app.texts(".finding:focus .description")).toEqual([inOrder[index]]);
  }
});

test("with nothing to review, or a wrong branch, it says so and stays", async () => {
  const app = await review({ "mean.py": MEAN }, {}, reviewing([]));
  await app.sees("There is nothing to review");
  await app.page.getByRole("combobox").selectOption("branch");
  await app.page.getByLabel("Against").fill("mian");
  await app.click("Start review");
  expect(await app.page.getByRole("alert").innerText()).toContain("mian");
});

test("a review outlives leaving and a reload, and Stop keeps what was found while a model hangs", async () => {
  const script = [{ model: "hung", replies: [{ delay: 60 }] }, ...reviewing([FLOOR_DIVISION])];
  const app = await reviewMean(script, { north: {}, south: { model: "hung" } });
  await app.sees("south is reading");
  await app.goTo("Files");
  await app.goTo("Reviews");
  await app.page.reload();
  await expect
    .poll(async () => (await app.texts(".run-lines li")).sort())
    .toEqual(["south is reading…", expect.stringMatching(/north.*1 finding/)]);
  await app.expectAccessible();
  await app.click("Stop");
  await app.page.locator(".file .finding").waitFor();
  await allReviews(app);
  await expect.poll(() => app.texts(".row .badge")).toEqual(["Stopped"]);
});

test("a server that shuts down stops its reviews, and the page says what became of them", async () => {
  const app = await reviewMean([{ replies: [{ delay: 60 }] }]);
  await app.sees("local is reading");
  await app.server.stop();
  await app.sees("cannot be reached");
  await app.restartServer();
  await app.sees("stopped before any reviewer had answered");
});

test("a failed reviewer shows in the list, and a cost with an unpriced model is not given as exact", async () => {
  const script = [{ model: "broken", replies: [{ fault: { status: 500 } }] }, ...reviewing([])];
  const app = await reviewMean(script, { north: { model: "priced" }, south: {}, west: { model: "broken" } });
  await app.sees("of unknown price");
  await allReviews(app);
  await expect.poll(() => app.texts(".row .badge")).toEqual(["1 reviewer failed"]);
  await app.expectAccessible();
});

test("a branch's second review marks what is new, still open and resolved", async () => {
  const lasting = remark("a.py", "limit = -1", "A limit cannot be negative.");
  const added = remark("b.py", "port = 0", "Nothing listens on that port.");
  const script = [
    ...reviewing([]).slice(0, 1),
    { replies: [[FLOOR_DIVISION, lasting], [added]].map((findings) => ({ text: { summary: "Read.", findings } })) },
  ];
  const app = await openApp({ files: { "mean.py": MEAN }, script, at: "reviews" });
  app.commitAll();
  app.git("checkout", "-b", "topic");
  for (const files of [
    { "mean.py": WRONG, "a.py": "limit = -1\n" },
    { "mean.py": MEAN.replace("total / len(xs)", "float(total) / len(xs)"), "b.py": "port = 0\n" },
  ]) {
    for (const [name, text] of Object.entries(files)) app.folder.write(name, text);
    app.commitAll();
    await app.goTo("Reviews");
    await app.page.getByRole("combobox").selectOption("branch");
    await app.click("Start review");
    await app.sees("topic at");
    await app.page.locator(".file .finding").first().waitFor();
  }
  await expect.poll(async () => (await app.texts(".finding .mark")).sort()).toEqual(["New", "Resolved", "Still open"]);
});

test("of 300 files only those near the screen are drawn, and the list leads to any", async () => {
  const all = (text: string) =>
    Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`src/f${100 + index}.py`, text]));
  const app = await review(all(constants(8)), all(constants(8).replace("v4 = 4", "v4 = 0")), reviewing([]));
  await app.page.locator(".diff-line").first().waitFor({ timeout: 50_000 });
  expect(await app.page.locator(".undrawn").count()).toBeGreaterThan(280);
  await app.page.getByLabel("Filter files").fill("f399");
  await app.page.locator(".review-lists .entry:visible").click();
  await app.page.locator(".file", { hasText: "f399" }).getByText("v4 = 0").waitFor();
  expect(await app.page.locator(".undrawn").count()).toBeGreaterThan(260);
});
