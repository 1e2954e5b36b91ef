// Opens the real binary's web app on a scratch folder. STET_BINARY names the binary; the default is build/stet.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import axe from "axe-core";
import { chromium, type Page } from "playwright-core";
import { expect, inject, onTestFinished } from "vitest";
import { BINARY, Folder, provider, type Started, scriptModel } from "./processes.ts";

export interface Setting {
  files: Record<string, string>;
  /** The scripted model's rules. Without them, no model is set. */
  script?: object[];
  providers?: Record<string, object>;
  at?: string;
}

/** Ollama passes a model named so on to its own service, so it counts as hosted even on loopback. */
export function hostedProviders(): Record<string, object> {
  return { relay: { api: "ollama", baseUrl: inject("model"), model: "main-cloud" } };
}

export class App {
  readonly page: Page;
  readonly folder: Folder;
  server: Started;

  constructor(page: Page, folder: Folder, server: Started) {
    this.page = page;
    this.folder = folder;
    this.server = server;
  }

  read = (name: string) => readFileSync(join(this.folder.root, name), "utf8");
  texts = (selector: string) => this.page.locator(selector).allTextContents();
  /** Without the words that are only proposed. */
  editorText = () =>
    this.page.locator(".cm-line").evaluateAll((lines) => {
      const copies = lines.map((line) => line.cloneNode(true) as Element);
      for (const copy of copies) for (const proposed of copy.querySelectorAll("ins")) proposed.remove();
      return copies.map((copy) => copy.textContent).join("\n");
    });
  git = (...words: string[]) => this.folder.git(...words);
  commitAll = () => this.folder.commitAll();
  click = (name: string) => this.page.getByRole("button", { name, exact: true }).click();
  sees = (text: string) => this.page.getByText(text).first().waitFor();

  /** The words that are painted, each with a point on them, from the top down. */
  private highlights() {
    return this.page.evaluate(() =>
      [...CSS.highlights.values()]
        .flatMap((highlight) => [...highlight])
        .map((bounds) => {
          const range = new Range();
          range.setStart(bounds.startContainer, bounds.startOffset);
          range.setEnd(bounds.endContainer, bounds.endOffset);
          const { x, y } = range.getClientRects()[0] ?? { x: 0, y: 0 };
          return { text: range.toString(), x: x + 4, y: y + 8 };
        })
        .sort((a, b) => a.y - b.y || a.x - b.x),
    );
  }

  highlighted = async () => (await this.highlights()).map(({ text }) => text);

  async pointAt(words: string) {
    await expect.poll(this.highlighted).toContain(words);
    const { x = 0, y = 0 } = (await this.highlights()).find(({ text }) => text === words) ?? {};
    await this.page.mouse.move(x, y);
  }

  goTo = (name: string) => this.page.getByRole("navigation", { name: "Pages" }).getByRole("link", { name }).click();

  /** Types at the start or the end of the text. */
  async type(where: "Home" | "End", text: string) {
    await this.page.locator(".cm-content").press(`Control+${where}`);
    await this.page.keyboard.type(text);
  }

  /** Selects the first place that has these words, by the editor's own search. */
  async select(words: string) {
    await this.page.locator(".cm-content").press("Control+Home");
    await this.page.keyboard.press("Control+f");
    await this.page.keyboard.type(`${words}\n`);
    await this.page.keyboard.press("Escape");
  }

  async openTab(at: string): Promise<App> {
    const page = await this.page.context().newPage();
    await page.goto(`${new URL(this.server.url).origin}/#/${at}`);
    return new App(page, this.folder, this.server);
  }

  /** The next such request reaches the server, and its answer is lost. */
  loseAnswerTo(method: string, url: string) {
    let isLost = false;
    return this.page.route(url, async (route) => {
      if (isLost || route.request().method() !== method) return route.fallback();
      isLost = true;
      await route.fetch();
      await route.abort();
    });
  }

  stet(words: string[], input = ""): string {
    return execFileSync(resolve(BINARY), words, {
      cwd: this.folder.root,
      env: this.folder.env,
      input,
      stdio: "pipe",
    }).toString();
  }

  async request(message: string) {
    await this.page.getByRole("textbox", { name: "Request" }).fill(message);
    await this.page.keyboard.press("Enter");
  }

  async modelRequests(): Promise<{ text: string; model: string; abandoned: boolean }[]> {
    return (await fetch(`${inject("model")}/_requests`)).json();
  }

  async restartServer() {
    this.server = await this.folder.serve(BINARY, new URL(this.server.url).port);
  }

  /** Everything in the light theme, and contrast again in the dark one. */
  async expectAccessible() {
    if (!(await this.page.evaluate("'axe' in window"))) await this.page.evaluate(axe.source);
    for (const colorScheme of ["dark", "light"] as const) {
      await this.page.emulateMedia({ colorScheme });
      const options = {
        resultTypes: ["violations"],
        preload: false,
        runOnly: colorScheme === "dark" ? ["color-contrast"] : undefined,
      };
      const violations: axe.Result[] = await this.page.evaluate(
        `axe.run(${JSON.stringify(options)}).then((all) => all.violations)`,
      );
      const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
      expect(
        serious.flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`)),
      ).toEqual([]);
    }
  }
}

export async function folderFor({ files, script, providers = { local: {} } }: Setting): Promise<Folder> {
  const folder = new Folder(files);
  if (script) {
    await scriptModel(inject("model"), script);
    const entries = Object.entries(providers).map(([name, settings]) => [name, provider(inject("model"), settings)]);
    folder.configure({ providers: Object.fromEntries(entries), models: { priced: { input: 100, output: 100 } } });
  }
  return folder;
}

/** The test fails on a script error, a breach of the content security policy, or a request to another address. */
export async function openApp(setting: Setting): Promise<App> {
  const folder = await folderFor(setting);
  const browser = await chromium.connect(inject("browser"));
  const context = await browser.newContext();
  const app = new App(await context.newPage(), folder, await folder.serve(BINARY));
  const { origin } = new URL(app.server.url);
  const problems: string[] = [];
  context.setDefaultTimeout(15_000);
  context.on("weberror", (failure) => problems.push(String(failure.error().stack)));
  context.on(
    "console",
    (line) => line.type() === "error" && !line.text().startsWith("Failed to load") && problems.push(line.text()),
  );
  context.on(
    "request",
    (sent) =>
      sent
        .url()
        .replace(/^blob:/, "")
        .startsWith(origin) || problems.push(sent.url()),
  );
  onTestFinished(async () => {
    await browser.close();
    await app.server.stop();
    folder.remove();
    expect(problems).toEqual([]);
  });
  await app.page.goto(`${app.server.url}#/${setting.at ?? "files"}`);
  return app;
}
