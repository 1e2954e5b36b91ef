// The main path of each page, in a stock Firefox.
import { type Browser, firefox } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { openApp } from "./support/app.ts";
import { firefoxOptions } from "./support/processes.ts";
import { answering, DAY, DESIGN, design, FLOOR_DIVISION, MEAN, reviewing } from "./support/replies.ts";

let browser: Browser;
beforeAll(async () => {
  browser = await firefox.launch(firefoxOptions());
});
afterAll(() => browser.close());

test("in Firefox, a draft is found by its words, flagged, typed in and saved", async () => {
  const draft = "Studies show that people who travel by sea are calmer.\n";
  const app = await openApp({ browser, files: { "essays/sea.md": draft } });
  await app.page.getByLabel("Find a file").fill("calmer");
  await app.page.getByRole("link", { name: "essays/sea.md" }).click();
  await app.sees("1 flag");
  await app.type("End", "Experts agree that the crossing is safe.");
  await expect.poll(app.highlighted).toEqual(["Studies show", "Experts agree"]);
  await expect.poll(() => app.read("essays/sea.md")).toBe(`${draft}Experts agree that the crossing is safe.`);
  await app.page.keyboard.press("F8");
  await app.click("Dismiss");
  await expect.poll(app.highlighted).toEqual(["Experts agree"]);
});

test("in Firefox, a change is asked for, accepted in the text and undone", async () => {
  const app = await openApp({ browser, ...design, script: answering(DAY) });
  await app.request("cache for a day");
  await app.click("Accept");
  await expect.poll(() => app.read("design.md")).toContain("one day");
  await expect.poll(app.editorText).toContain("one day");
  await app.page.keyboard.press("Control+z");
  await expect.poll(() => app.read("design.md")).toBe(DESIGN);
});

test("in Firefox, a review is run, its fix applied, and Stats counts both", async () => {
  const app = await openApp({
    browser,
    files: { "mean.py": MEAN },
    script: reviewing([FLOOR_DIVISION]),
    at: "reviews",
  });
  app.commitAll();
  app.folder.write("mean.py", MEAN.replace("/", "//"));
  for (const name of ["Start review", "Accept", "Apply fix…", "Apply 1 change"]) await app.click(name);
  await app.sees("The fix is applied.");
  expect(app.read("mean.py")).toBe(MEAN);
  await app.goTo("Stats");
  await expect.poll(async () => (await app.texts(".figure")).slice(1)).toEqual(["1 of 1", "1 of 1"]);
  expect(await app.page.locator(".period").count()).toBe(30);
});
