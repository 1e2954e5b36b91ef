import { renameSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { type App, openApp } from "./support/app.ts";

const TEXT = "The red fox ran.\n\nThe grey dog slept.\n\nThe end.";
const note = { files: { "note.md": TEXT }, at: "write/note.md" };
const onDisk = (app: App) => expect.poll(() => app.read("note.md"));
const isSaved = (app: App) => app.page.locator(".save-state.saved").waitFor();

/** `blue` here and `white` on disk, and each side has changed something else too. */
async function inConflict(): Promise<App> {
  const app = await openApp(note);
  await app.sees("red fox");
  await app.page.context().setOffline(true);
  await app.select("red");
  await app.page.keyboard.type("blue");
  await app.type("End", " Mine.");
  app.folder.write("note.md", TEXT.replace("red", "white").replace("slept.", "slept.\n\nTheirs."));
  await app.page.context().setOffline(false);
  await app.sees("The same words changed on disk.");
  return app;
}
const merged = (word: string) => `The ${word} fox ran.\n\nThe grey dog slept.\n\nTheirs.\n\nThe end. Mine.`;

test("what two closed tabs typed while the server was away is offered from Files, and both come back", async () => {
  const app = await openApp({ ...note, at: "files" });
  const tabs = [await app.openTab(note.at), await app.openTab(note.at)];
  for (const tab of tabs) await tab.sees("red fox");
  await app.server.stop();
  for (const [index, tab] of tabs.entries()) {
    await tab.type(index ? "End" : "Home", index ? " Second." : "First. ");
    await tab.sees("kept in this browser");
  }
  for (const tab of tabs) await tab.page.close();
  await app.restartServer();
  await app.page.reload();
  await expect.poll(() => app.texts(".excerpt")).toEqual(["First.", "Second."]);
  await app.expectAccessible();
  await app.page.getByRole("link", { name: "Restore" }).first().click();
  await onDisk(app).toBe(`First. ${TEXT} Second.`);
  await expect.poll(app.editorText).toBe(`First. ${TEXT} Second.`);
});

test("a conflict shows only the words at stake, the rest merges, and the side that loses can be had back", async () => {
  const app = await inConflict();
  expect(await app.texts(".version mark")).toEqual(["blue", "white"]);
  expect(await app.editorText()).toBe(merged("blue"));
  expect(app.read("note.md")).toBe(merged("white"));
  await app.expectAccessible();

  await app.click("Keep mine");
  await onDisk(app).toBe(merged("blue"));
  await app.page.locator(".cm-focused").waitFor();
  await app.page.keyboard.press("Control+z");
  await onDisk(app).toBe(merged("white"));
});

test("a conflict outlives its tab, even while another tab saves", async () => {
  const app = await inConflict();
  const other = await app.openTab(note.at);
  await other.type("End", " More.");
  await onDisk(app).toContain("More.");
  await app.page.close();
  await other.click("Bring it back");
  await other.click("Use the one on disk");
  await isSaved(other);
  expect(app.read("note.md")).toBe(`${merged("white")} More.`);
  await other.page.getByRole("link", { name: "Files" }).click();
  await expect.poll(() => other.texts(".waiting .excerpt")).toEqual(["blue"]);
});

test("saved words that an older copy overwrites can be had back", async () => {
  const app = await openApp(note);
  await app.type("End", " Saved words.");
  await onDisk(app).toContain("Saved words.");
  await isSaved(app);
  app.folder.write("note.md", TEXT);
  await app.sees("replaced words that you typed");
  await app.page.keyboard.press("Control+z");
  await onDisk(app).toBe(`${TEXT} Saved words.`);
});

test("in code, keeping both versions gives each its line", async () => {
  const app = await openApp({ files: { "a.py": "x = f(one)\n" }, at: "edit/a.py" });
  await app.select("one");
  await app.page.context().setOffline(true);
  await app.page.keyboard.type("two");
  app.folder.write("a.py", "x = f(three)\n");
  await app.page.context().setOffline(false);
  await app.click("Keep both");
  await expect.poll(() => app.read("a.py")).toBe("x = f(two)\nx = f(three)\n");
});

test("a save whose answer was lost is no conflict, whatever is then typed over it", async () => {
  const app = await openApp(note);
  await app.loseAnswerTo("PUT", "**/api/file");
  await app.type("End", " Hel");
  await app.sees("cannot be reached");
  await app.page.keyboard.type("lo");
  await isSaved(app);
  expect(app.read("note.md")).toBe(`${TEXT} Hello`);
});

test("closing the page saves, however long the file, and what it saved never comes back", async () => {
  const long = `${"Many words.\n\n".repeat(9000)}The end.`;
  const app = await openApp({ files: { "note.md": long } });
  const tab = await app.openTab("edit/note.md");
  await tab.type("End", " Last");
  await tab.page.goto("about:blank");
  await onDisk(app).toBe(`${long} Last`);
  app.folder.write("note.md", "Rewritten since.");
  const again = await app.openTab("edit/note.md");
  await again.sees("Rewritten since.");
  await isSaved(again);
  expect(app.read("note.md")).toBe("Rewritten since.");
});

test("text for a file that was renamed waits in Files, and can follow it", async () => {
  const app = await openApp(note);
  await app.sees("red fox");
  renameSync(join(app.folder.root, "note.md"), join(app.folder.root, "tale.md"));
  app.folder.write("tale.md", TEXT.replace("grey", "brown"));
  await app.type("Home", "Look. ");
  await app.page.getByRole("link", { name: "Files" }).click();
  await app.sees("the file was moved or deleted");
  await app.page.getByRole("link", { name: "Restore" }).click();
  await app.click("It has a new name…");
  app.folder.write("other.md", "Something else.");
  await app.page.getByLabel("Its new name").fill("other.md");
  await app.click("Save there");
  await app.sees("other.md holds other text");
  await app.page.getByLabel("Its new name").fill("tale.md");
  await app.click("Save there");
  await expect.poll(() => app.read("tale.md")).toBe(`Look. ${TEXT.replace("grey", "brown")}`);
  await expect.poll(() => app.page.evaluate("Object.keys(localStorage).join()")).not.toContain("draft:");
});

test("a restart with a new token asks for it in place, and then saves", async () => {
  const app = await openApp(note);
  await app.sees("red fox");
  await app.server.stop();
  app.folder.env.STET_TOKEN = "another-token";
  await app.restartServer();
  await app.type("Home", "Look. ");
  await app.click("Enter the token");
  await app.page.getByLabel("Token", { exact: true }).fill("another-token");
  await app.click("Open");
  await onDisk(app).toBe(`Look. ${TEXT}`);
});

test("a draft that the first release left in the browser is saved", async () => {
  const app = await openApp({ ...note, at: "files" });
  await app.page.evaluate(async () => {
    const get = async (path: string) => (await fetch(`/api/${path}`)).json();
    const draft = { file: await get("file?path=note.md"), text: "Old draft." };
    localStorage.setItem(`stet:${(await get("status")).workspace.id}:draft:note.md`, JSON.stringify(draft));
  });
  await app.openTab(note.at);
  await onDisk(app).toBe("Old draft.");
});
