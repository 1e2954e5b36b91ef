// The packaged extension, in one window. scripts/test-editor makes the .vsix and installs code-server.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { chromium } from "playwright-core";
import { afterEach, beforeAll, expect, test } from "vitest";
import {
  BINARY,
  chromiumOptions,
  Folder,
  provider,
  scriptModel,
  startModel,
} from "../web/browser/support/processes.ts";
import { FLOOR_DIVISION, MEAN, marking, replacing, reviewing } from "../web/browser/support/replies.ts";
import { startCodeServer, Workbench, writeSettings } from "./workbench.ts";

const DESIGN = "# Design\n\n## Cache\n\nWe keep Redis in order to save time.\n\n## Queue\n\nJobs retry twice.\n";
const PETS = "# Pets\n\n😀 Cats purr. Dogs bark.\n\nRedis, or Redis, or Redis.\n";
const PADLOCK = ".glyph-margin-widgets > [class*=TextEditorDecorationType]";

const folder = new Folder({
  "design.md": DESIGN,
  "pets.md": PETS,
  "mean.py": MEAN,
  "planted.sh": '#!/bin/sh\ntouch "$HOME/planted"\n',
  ".stetlocks": "keep design.md:Queue\n",
});
let editor: Workbench;
let modelUrl: string;

const stet = (...words: string[]): Buffer =>
  execFileSync(resolve(BINARY), words, { cwd: folder.root, env: folder.env, stdio: "pipe" });
const onDisk = (name: string): string => readFileSync(join(folder.root, name), "utf8");
const linesWith = (selector: string) => expect.poll(() => editor.linesWith(selector));
const buffer = () => expect.poll(() => editor.text());

async function editSelection(request: string): Promise<void> {
  await editor.run("Stet: Edit the Selection");
  await editor.answer(request);
}

async function setModel(rules: object[]): Promise<void> {
  await scriptModel(modelUrl, rules);
  folder.configure({ providers: { scripted: provider(modelUrl) } });
  await editor.run("Stet: Restart");
}

beforeAll(async () => {
  const planted = join(folder.root, "planted.sh");
  chmodSync(planted, 0o755);
  folder.write(".vscode/settings.json", JSON.stringify({ "stet.path": planted, "stet.gadfly.model": "any" }));
  folder.commitAll();
  const [model, server, browser] = await Promise.all([
    startModel(),
    startCodeServer(folder, resolve("build/test-editor.vsix")),
    chromium.launch(chromiumOptions()),
  ]);
  modelUrl = model.url;
  editor = new Workbench(await browser.newPage({ viewport: { width: 1100, height: 640 } }));
  await editor.enter(server.url, folder);
  return async () => {
    await Promise.all([browser.close(), server.stop(), model.stop()]);
    folder.remove();
  };
});

afterEach(async ({ task }) => {
  await editor.picture(task.name);
  await editor.page.keyboard.press("Escape");
  await editor.run("Notifications: Clear All Notifications");
});

test("it stays off until the folder is trusted, and never runs the folder's own program", async () => {
  await editor.open("design.md");
  await (await editor.offered("Manage Workspace Trust")).first().waitFor();
  const offered = await editor.offered("Stet: Restart");
  await expect.poll(() => offered.allTextContents()).not.toContainEqual(expect.stringContaining("Workspace Trust"));
  expect(await offered.filter({ hasText: "Stet" }).count()).toBe(0);
  await editor.run("Workspaces: Manage Workspace Trust");
  await editor.page.getByRole("button", { name: "Trust", exact: true }).click();
  await editor.page
    .locator(".monaco-modal-editor-block")
    .getByRole("button", { name: /^Close/ })
    .click();
  await editor.open("design.md");
  await linesWith(".squiggly-info").toEqual([5]);
  expect(existsSync(join(folder.home, "planted"))).toBe(false);
});

test("a remark of Gadfly's shows, with its card", async () => {
  await editor.select(5, 17, 0);
  await editor.run("Show or Focus Hover");
  await editor.page.locator(".monaco-hover").getByText("Make every word work").waitFor();
});

test("a lock shows in the gutter, follows unsaved typing, and comes and goes with .stetlocks", async () => {
  await linesWith(PADLOCK).toEqual([7]);
  const icon = await editor.page.locator(PADLOCK).evaluate((it) => getComputedStyle(it).backgroundImage);
  expect(await (await fetch(icon.slice(5, -2))).text()).toContain("<title>Locked</title>");
  await editor.select(2, 1, 0);
  await editor.page.keyboard.type("\n\n");
  await linesWith(PADLOCK).toEqual([9]);
  stet("lock", "design.md:Cache", "--add-only");
  await linesWith(PADLOCK).toEqual([5, 9]);
  await editor.picture("both locks");
  stet("unlock", "design.md:Cache");
  await linesWith(PADLOCK).toEqual([9]);
  await editor.select(7, 9, 5);
  await editor.run("Stet: Edit the Selection");
  await editor.page.getByPlaceholder("What should change?").fill("change Redis to Memcached");
  await editor.picture("overview");
  await editor.page.keyboard.press("Escape");
  await editor.select(11, 1, 4);
  await editSelection("change Jobs to Tasks");
  await editor.notification("Queue is locked by .stetlocks:1").waitFor();
});

test("with no model, a literal edit changes only the selection, and any other is told how to set one", async () => {
  await editor.open("pets.md");
  await editor.select(5, 11, 5);
  await editSelection("change Redis to Valkey");
  await buffer().toBe(PETS.replace("or Redis,", "or Valkey,"));
  expect(onDisk("pets.md")).toBe(PETS);
  await editor.page.keyboard.press("Control+z");
  await buffer().toBe(PETS);
  await editor.select(5, 11, 5);
  await editSelection("make this grander");
  await editor.notification(/no model is set.*stet init/).waitFor();
});

test("a model's edit changes only the selection of an unsaved buffer", async () => {
  await setModel([
    { model: "small", replies: [marking("Cats purr.")] },
    {
      model: "main",
      contains: "another sound",
      replies: [replacing("😀 Cats purr. Dogs bark.", "😀 Cats hum. Dogs howl.")],
    },
    { model: "main", replies: ["Nothing to remark on."] },
  ]);
  await editor.select(2, 1, 0);
  await editor.page.keyboard.type("\nUnsaved.\n");
  await editor.select(5, 3, 10);
  await editSelection("give them another sound");
  await buffer().toBe(PETS.replace("\n\n", "\n\nUnsaved.\n\n").replace("purr", "hum"));
  await editor.notification("outside the selection, and that was left out").waitFor();
  expect(onDisk("pets.md")).toBe(PETS);
});

test("a slow edit can be cancelled", async () => {
  await setModel([{ model: "main", replies: [{ text: "Too late.", delay: 600 }] }]);
  const abandoned = async (): Promise<boolean> => {
    const requests: { text: string; abandoned: boolean }[] = await (await fetch(`${modelUrl}/_requests`)).json();
    return requests.some((request) => request.abandoned && request.text.includes("take your time"));
  };
  await editor.select(5, 3, 4);
  await editSelection("take your time");
  await editor.notification("Stet is working").getByRole("button", { name: "Cancel" }).click();
  await expect.poll(abandoned).toBe(true);
});

test("a link in a model's answer cannot be clicked", async () => {
  await setModel([{ model: "main", replies: ["See [this](command:workbench.action.closeAllEditors)."] }]);
  await editor.select(5, 3, 4);
  await editSelection("what does this mean?");
  await editor.notification("closeAllEditors").waitFor();
  expect(await editor.page.locator(".notification-list-item-message a").count()).toBe(0);
});

test("a review in the editor's terminal shows its finding, and its fix can be applied", async () => {
  await scriptModel(modelUrl, reviewing([FLOOR_DIVISION]));
  folder.write("mean.py", MEAN.replace(" / ", " // "));
  await editor.open("mean.py");
  await editor.run("Terminal: Create New Terminal");
  await editor.page.locator(".terminal-command-decoration").first().waitFor();
  await editor.page.keyboard.type("stet review\n");
  await linesWith(".squiggly-error").toEqual([3]);
  await editor.open("mean.py");
  await editor.select(3, 14, 0);
  await editor.page.keyboard.press("Control+.");
  await editor.page.locator(".action-widget").getByText("Apply fix").waitFor();
  await editor.picture("actions");
  await editor.page.keyboard.press("Enter");
  await buffer().toBe(MEAN);
  await linesWith(".squiggly-error").toEqual([]);
});

test("a missing program and broken settings are each named, and Stet comes back once they are mended", async () => {
  await editor.open("design.md");
  writeSettings(folder, "Machine", { "stet.path": "./planted.sh" });
  await editor.notification(/planted.sh could not be run: it was not found.*stet\.path/).waitFor();
  await linesWith(PADLOCK).toEqual([]);
  folder.write("../.config/stet/config.yaml", "providers: [");
  writeSettings(folder, "Machine", {});
  await editor.notification("config.yaml").waitFor();
  folder.configure({});
  folder.write("stet.yaml", "gadfly: [");
  await editor.notification("config.yaml").getByRole("button", { name: "Restart Stet" }).click();
  await editor.notification("stet.yaml").waitFor();
  await editor.picture("failures");
  folder.write("stet.yaml", "");
  await editor.notification("stet.yaml").getByRole("button", { name: "Restart Stet" }).click();
  await linesWith(PADLOCK).toEqual([9]);
  expect(existsSync(join(folder.home, "planted"))).toBe(false);
});
