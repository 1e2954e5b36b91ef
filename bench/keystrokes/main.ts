// Typing in a long draft on the Write page, beside a bare CodeMirror. Usage: npm run bench -- --stet PATH
// Each figure is the main thread's CPU time for all that follows an event: script, style, layout and paint.
import { setTimeout as sleep } from "node:timers/promises";
import { parseArgs } from "node:util";
import { buildSync } from "esbuild";
import { type Browser, chromium, type Page, type Route } from "playwright-core";
import {
  chromiumOptions,
  Folder,
  provider,
  scriptModel,
  startModel,
} from "../../tests/web/browser/support/processes.ts";
import type { GadflyAnalyzeRequest } from "../../web/src/api/types.ts";
import { longDraft } from "./draft.ts";

const ROUNDS = 10;
const TYPED = "We kept the lamp lit there. ";
const PAUSE_MS = 1200;
const KEY_GAP_MS = 60;
const DRAFT = longDraft();

type Meter = (action: () => Promise<unknown>) => Promise<number>;

async function meterFor(page: Page): Promise<Meter> {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const busyMs = async (): Promise<number> => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    const seconds = (name: string): number => metrics.find((metric) => metric.name === name)?.value ?? 0;
    return 1000 * seconds("TaskDuration");
  };
  // An answer comes by way of a worker, so it may take longer than the gap to reach the page.
  const painted = `new Promise(function look(done) {
    const waiting = globalThis.awaitsAnswer && document.querySelector(".reader.busy");
    if (waiting) setTimeout(look, ${KEY_GAP_MS}, done);
    else requestAnimationFrame(() => setTimeout(done));
  })`;
  const measure: Meter = async (action) => {
    const before = await busyMs();
    await action();
    await sleep(KEY_GAP_MS);
    await devtools.send("Runtime.evaluate", { expression: painted, awaitPromise: true });
    return (await busyMs()) - before;
  };
  // What measuring itself costs would flatter the ratio, so it is taken off.
  const idle: number[] = [];
  for (let round = 0; round < 15; round++) idle.push(await measure(async () => {}));
  const { median } = summary(idle);
  return async (action) => (await measure(action)) - median;
}

/** Puts the cursor at the end of a paragraph in the middle of the draft. */
async function goToMiddle(page: Page): Promise<void> {
  await page.locator(".cm-scroller").evaluate((scroller) => scroller.scrollTo(0, scroller.scrollHeight / 2));
  await sleep(PAUSE_MS);
  const lines = page.locator(".cm-line", { hasText: "Studies" });
  const line = lines.nth(Math.floor((await lines.count()) / 2));
  const { width, height } = (await line.boundingBox()) ?? { width: 0, height: 0 };
  await line.click({ position: { x: width - 3, y: height - 10 } });
  await page.keyboard.type(` ${TYPED}`);
  await sleep(3 * PAUSE_MS);
}

async function openBare(browser: Browser, origin: string): Promise<Page> {
  const script = buildSync({
    entryPoints: ["bench/keystrokes/bare.ts"],
    bundle: true,
    minify: true,
    format: "esm",
    write: false,
  });
  const html = `<!doctype html><link rel=stylesheet href=/app.css><main><div class="editor prose"></div></main>
    <script type=module src=/bare.js></script>`;
  const page = await browser.newPage();
  await page.route("**/bare.html", (route) => route.fulfill({ contentType: "text/html", body: html }));
  await page.route("**/bare.js", (route) =>
    route.fulfill({ contentType: "text/javascript", body: script.outputFiles[0]?.text }),
  );
  await page.route("**/draft.md", (route) => route.fulfill({ body: DRAFT }));
  await page.goto(`${origin}/bare.html`);
  return page;
}

/** The pause after each round lets the save, the rules and the request to the slow model go out. */
async function measureTyping(pages: Page[]): Promise<number[][]> {
  const meters = await Promise.all(pages.map(meterFor));
  const times: number[][] = pages.map(() => []);
  for (let round = 0; round < ROUNDS; round++) {
    for (const [index, page] of pages.entries()) {
      const meter = meters[index] as Meter;
      for (const key of TYPED) times[index]?.push(await meter(() => page.keyboard.press(key)));
      await sleep(PAUSE_MS);
    }
  }
  return times;
}

/** Answers in the model's place, with actions that replace `count` of the annotations, around the cursor. */
async function measureUpdates(page: Page, count: number): Promise<number[]> {
  const meter = await meterFor(page);
  await page.evaluate("globalThis.awaitsAnswer = true");
  let arrived = (_: Route): void => {};
  await page.route("**/analyze", (route) =>
    route.request().postDataJSON().builtinOnly ? route.fallback() : arrived(route),
  );
  const times: number[] = [];
  for (let round = 0; round < 20; round++) {
    const asked = new Promise<Route>((resolve) => {
      arrived = resolve;
    });
    await page.keyboard.press("Control+Enter");
    const route = await asked;
    const { known, plainText }: Required<GadflyAnalyzeRequest> = route.request().postDataJSON();
    const atCursor = known.findIndex(({ anchor }) => anchor.from > plainText.indexOf(TYPED));
    const first = Math.max(0, Math.min(known.length - count, atCursor - count / 2));
    const json = known.slice(first, first + count).map((annotation) => ({
      type: "annotate",
      annotation: { ...annotation, category: round % 2 ? "logic" : "tone" },
    }));
    await sleep(400);
    times.push(await meter(() => route.fulfill({ json })));
  }
  await page.evaluate("globalThis.awaitsAnswer = false");
  await page.unroute("**/analyze");
  return times;
}

function summary(times: number[]): { median: number; p95: number; mean: number } {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number): number => sorted[Math.ceil(share * sorted.length) - 1] ?? 0;
  return { median: at(0.5), p95: at(0.95), mean: times.reduce((sum, time) => sum + time, 0) / times.length };
}

function printRow(name: string, { median, p95, mean }: ReturnType<typeof summary>): void {
  console.log(name.padEnd(34) + [median, p95, mean].map((value) => value.toFixed(2).padStart(8)).join(""));
}

const { values } = parseArgs({ options: { stet: { type: "string", default: "build/stet" } } });
const folder = new Folder({ "draft.md": DRAFT });
const model = await startModel();
await scriptModel(model.url, [{ replies: [{ delay: 60 }] }]);
folder.configure({ providers: { slow: provider(model.url) } });
const server = await folder.serve(values.stet);
const browser = await chromium.launch(chromiumOptions());
try {
  const write = await browser.newPage();
  await write.goto(`${server.url}#/write/draft.md`);
  await write.getByText("500 flags").waitFor();
  const bare = await openBare(browser, new URL(server.url).origin);
  for (const page of [write, bare]) await goToMiddle(page);
  console.log((await write.locator(".words, .flag-count").allTextContents()).join(", "));

  const [ours, peer] = (await measureTyping([write, bare])).map(summary);
  if (!ours || !peer) throw new Error("nothing was measured");
  console.log(`${"ms of CPU".padEnd(34)}  median     95%    mean`);
  printRow("keystroke, Write", ours);
  printRow("keystroke, bare CodeMirror", peer);
  printRow("ratio", { median: ours.median / peer.median, p95: ours.p95 / peer.p95, mean: ours.mean / peer.mean });
  for (const count of [10, 500])
    printRow(`update of ${count} annotations`, summary(await measureUpdates(write, count)));
} finally {
  await browser.close();
  await Promise.all([server.stop(), model.stop()]);
  folder.remove();
}
