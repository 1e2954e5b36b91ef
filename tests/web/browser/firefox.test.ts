// The main path of each page in a stock Firefox, which Playwright cannot drive.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Browser, type KeyInput, launch } from "puppeteer-core";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { folderFor, type Setting } from "./support/app.ts";
import { BINARY, programPath } from "./support/processes.ts";
import { answering, DAY, DESIGN, design, FLOOR_DIVISION, MEAN, reviewing } from "./support/replies.ts";

let browser: Browser;
beforeAll(async () => {
  const executablePath = programPath("firefox-esr", "FIREFOX");
  const extraPrefsFirefox = { "network.dns.disabled": true, "network.proxy.type": 0 };
  browser = await launch({
    browser: "firefox",
    executablePath,
    extraPrefsFirefox,
    defaultViewport: { width: 1280, height: 800 },
  });
});
afterAll(() => browser.close());

/** The test fails on a script error. */
async function open(setting: Setting) {
  const folder = await folderFor(setting);
  const server = await folder.serve(BINARY);
  const page = await browser.newPage();
  const errors: unknown[] = [];
  page.on("pageerror", (error) => errors.push(error));
  onTestFinished(async () => {
    await page.close();
    await server.stop();
    folder.remove();
    expect(errors).toEqual([]);
  });
  await page.goto(`${server.url}#/${setting.at ?? "files"}`);
  // Puppeteer's own wait until an element is enabled compiles code in the page, which Firefox 140 holds to the page's security policy.
  const find = (selector: string) => page.locator(selector).setWaitForEnabled(false);
  return {
    page,
    find,
    folder,
    onDisk: (name: string) => expect.poll(() => readFileSync(join(folder.root, name), "utf8")),
    texts: (selector: string) => expect.poll(() => page.$$eval(selector, (all) => all.map((one) => one.textContent))),
    click: (name: string) =>
      find(`::-p-xpath(//*[self::button or self::a][not(@disabled)][normalize-space()="${name}"])`).click(),
    async withControl(key: KeyInput) {
      await page.keyboard.down("Control");
      await page.keyboard.press(key);
      await page.keyboard.up("Control");
    },
  };
}

test("in Firefox, a draft is found by its words, flagged, typed in and saved", async () => {
  const draft = "Studies show that people who travel by sea are calmer than those\nwho drive.\n";
  const { page, find, onDisk, texts, click, withControl } = await open({ files: { "essays/sea.md": draft } });
  const painted = () =>
    expect.poll(() => page.evaluate("[...CSS.highlights.values()].reduce((sum, { size }) => sum + size, 0)"));
  await find("[type=search]").fill("calmer");
  await find(".row mark").click();
  await painted().toBe(1);
  await withControl("End");
  await page.keyboard.type("Experts agree that the crossing is safe.");
  await painted().toBe(2);
  await onDisk("essays/sea.md").toBe(`${draft}Experts agree that the crossing is safe.`);
  await page.keyboard.press("F8");
  await texts(".flag-end").toEqual(["Studies show"]);
  await click("Dismiss");
  await painted().toBe(1);
});

test("in Firefox, a change is asked for, accepted in the text and undone", async () => {
  const { page, find, onDisk, texts, click, withControl } = await open({ ...design, script: answering(DAY) });
  await find("textarea").click();
  await page.keyboard.type("cache for a day\n");
  await click("Accept");
  await onDisk("design.md").toContain("one day");
  await texts(".cm-line").toContain("Entries live one day.");
  await withControl("z");
  await onDisk("design.md").toBe(DESIGN);
});

test("in Firefox, a review is run, its fix applied, and Stats counts both", async () => {
  const { folder, onDisk, texts, click } = await open({
    files: { "mean.py": MEAN },
    script: reviewing([FLOOR_DIVISION]),
    at: "reviews",
  });
  folder.commitAll();
  folder.write("mean.py", MEAN.replace("/", "//"));
  for (const name of ["Start review", "Apply fix…", "Apply 1 change"]) await click(name);
  await onDisk("mean.py").toBe(MEAN);
  await texts(".finding .mark").toEqual(["Fixed", "Accepted"]);
  await click("Stats");
  await texts(".figure").toEqual(["Unknown", "1 of 1", "1 of 1"]);
});
