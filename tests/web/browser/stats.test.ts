import { expect, test } from "vitest";
import { openApp } from "./support/app.ts";
import { answering, DAY, design, replacing } from "./support/replies.ts";

test("Stats leads with cost and with what was kept, counts undo, and keeps to its range of time", async () => {
  const script = [
    ...answering(DAY),
    { model: "priced", replies: [DAY, replacing("Jobs retry twice.", "Jobs retry once.")] },
  ];
  const app = await openApp({ ...design, at: "files", script, providers: { local: { model: "priced" } } });
  for (const request of ["cache for a day", "retry once"]) app.stet(["edit", "design.md", "-m", request, "--yes"]);
  await app.goTo("Stats");
  await expect.poll(() => app.texts(".figure")).toEqual([expect.stringMatching(/^\$\d+\.\d*[1-9]/), "2 of 2", "–"]);
  app.stet(["undo"]);
  app.stet(["undo"]);
  await app.click("7 days");
  await app.sees("0 of 2");
  expect(await app.page.locator(".period").count()).toBe(7);
  expect(await app.page.locator("main").innerText()).not.toMatch(/prior|fallback|100%/i);
  await app.page.getByText("Detailed measures").click();
  await app.page.getByRole("rowheader", { name: "local/priced" }).waitFor();
  await app.expectAccessible();

  await app.page.clock.setFixedTime(Date.now() + 10 * 24 * 60 * 60 * 1000);
  await app.page.reload();
  await app.sees("Nothing has happened in the last 7 days");
  await app.click("30 days");
  await app.sees("0 of 2");
});
