import { expect, test } from "vitest";
import { type App, openApp } from "./support/app.ts";
import { answering, BOTH, DESIGN, design } from "./support/replies.ts";

const locked = (app: App) => expect.poll(() => app.texts(".marked.locked"));

async function withLockedQueue(script = answering(BOTH)): Promise<App> {
  const app = await openApp({ ...design, script });
  await app.click("Lock Queue");
  await locked(app).toContain("Jobs retry twice.");
  return app;
}

test("a lock is a line of .stetlocks, which other tabs and the command line share", async () => {
  const app = await withLockedQueue();
  expect(app.read(".stetlocks")).toMatch(/^keep +design\.md:Queue\n$/);
  const other = await app.openTab(design.at);
  await locked(other).toContain("Jobs retry twice.");
  app.stet(["lock", "design.md:Cache"]);
  await locked(other).toContain("Entries live one hour.");
  await other.click("Lock Queue");
  await locked(app).not.toContain("Jobs retry twice.");
  expect(app.read(".stetlocks")).not.toContain("Queue");
});

test("a lock outlasts an open code fence above it, a cut and a new name", async () => {
  const app = await withLockedQueue();
  await app.type("Home", "```\n");
  await app.sees("cannot be found");
  await app.expectAccessible();
  await app.page.keyboard.press("Control+a");
  await app.page.keyboard.press("Control+x");
  await expect.poll(() => app.read("design.md")).toBe("");
  await app.page.keyboard.insertText(DESIGN);
  await locked(app).toContain("Jobs retry twice.");

  await app.select("Queue");
  await app.page.keyboard.type("Workers");
  await expect.poll(() => app.read(".stetlocks")).toMatch(/^keep +design\.md:Workers\n$/);
  await app.request("change both");
  await app.sees("Workers is locked by .stetlocks:1");
});

test("a lock that is set after the changes came is checked at the write", async () => {
  const app = await openApp({ ...design, script: answering(BOTH) });
  await app.request("change both");
  await app.page.locator(".changes").waitFor();
  await app.page.route("**/decide", (route) => {
    app.stet(["lock", "design.md:Queue"]);
    return route.fallback();
  });
  await app.click("Accept all");
  await expect.poll(() => app.texts(".changes .status")).toEqual(["", "Held back"]);
  expect(app.read("design.md")).toBe(DESIGN);
});

test("a suggestion keeps to locks, whether they came before it or after", async () => {
  const app = await withLockedQueue([{ model: "main", replies: [{ text: { suggestions: [{ text: "year" }] } }] }]);
  await app.select("twice");
  await app.page.keyboard.press("Control+.");
  await app.sees("Those words are locked");
  await app.select("hour");
  await app.page.keyboard.press("Control+.");
  await app.page.locator(".suggestion").waitFor();
  app.stet(["lock", "design.md:Cache"]);
  await app.page.locator(".suggestion").click();
  await app.sees("Cache is locked by .stetlocks:2");
  expect(app.read("design.md")).toBe(DESIGN);
});
