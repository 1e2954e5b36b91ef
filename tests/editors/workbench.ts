// code-server on loopback, with a private home and the extension installed, and one page of Chromium on it.
import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { delimiter, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { Locator, Page } from "playwright-core";
import type { Folder, Started } from "../web/browser/support/processes.ts";

const PROGRAMS = resolve("build/code-server/bin");
const PASSWORD = randomUUID();
const QUIET_SETTINGS = {
  "telemetry.telemetryLevel": "off",
  "extensions.autoCheckUpdates": false,
  "chat.disableAIFeatures": true,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "security.workspace.trust.startupPrompt": "never",
  "git.enabled": false,
  "files.autoSave": "off",
  "editor.quickSuggestions": { other: "off" },
  "editor.minimap.enabled": false,
};

/** The settings of the user, or of the machine that the folder is on. */
export function writeSettings(folder: Folder, whose: "User" | "Machine", settings: object): void {
  folder.write(`../.local/share/code-server/${whose}/settings.json`, JSON.stringify(settings));
}

export async function startCodeServer(folder: Folder, vsix: string): Promise<Started> {
  writeSettings(folder, "User", QUIET_SETTINGS);
  writeSettings(folder, "Machine", {});
  const env = {
    ...folder.env,
    PATH: [PROGRAMS, "/usr/bin", "/bin"].join(delimiter),
    SHELL: "/bin/bash",
    PASSWORD,
    EXTENSIONS_GALLERY: "{}",
  };
  const program = join(PROGRAMS, "code-server");
  const offline = ["--disable-telemetry", "--disable-update-check", "--disable-proxy"];
  execFileSync(program, [...offline, "--install-extension", vsix], { env });
  const child = spawn(program, [...offline, "--bind-addr", "127.0.0.1:0"], {
    env,
    detached: true,
    stdio: ["ignore", "pipe", "ignore"],
  });
  const ended = once(child, "exit");
  const stop = async (): Promise<void> => {
    // Its whole group, since the extension host would wait for the page to come back.
    if (child.pid) process.kill(-child.pid, "SIGKILL");
    await ended;
  };
  for await (const line of createInterface(child.stdout)) {
    const url = line.match(/listening on (http:\/\/127\.0\.0\.1:\d+)/)?.[1];
    if (!url) continue;
    child.stdout.resume();
    return { url, stop };
  }
  throw new Error("code-server did not start");
}

export class Workbench {
  readonly page: Page;

  constructor(page: Page) {
    this.page = page;
  }

  async enter(url: string, folder: Folder): Promise<void> {
    await this.page.request.post(`${url}/login`, { form: { password: PASSWORD }, maxRedirects: 0 });
    await this.page.goto(`${url}/?folder=${encodeURIComponent(folder.root)}`);
    await this.page.getByRole("treeitem").first().waitFor({ timeout: 120_000 });
  }

  /** What the palette lists for these words. */
  async offered(words: string): Promise<Locator> {
    await this.page.keyboard.press("F1");
    await this.page.locator(".quick-input-box input").fill(`>${words}`);
    return this.page.locator(".quick-input-list .monaco-list-row");
  }

  async run(command: string): Promise<void> {
    await (await this.offered(command)).filter({ hasText: command }).first().click();
  }

  async open(name: string): Promise<void> {
    await this.page.locator(".explorer-folders-view").getByText(name, { exact: true }).click();
    await this.line(/\S/)
      .and(this.page.locator(`[data-uri$="/${name}"] *`))
      .click();
  }

  line(text: string | RegExp): Locator {
    return this.page.locator(".editor-instance .view-line", { hasText: text }).first();
  }

  /** The buffer, saved or not. */
  text(): Promise<string> {
    return this.page.locator(".editor-instance .view-line").evaluateAll((lines) =>
      lines
        .sort((a, b) => a.getBoundingClientRect().top - b.getBoundingClientRect().top)
        .map((line) => line.textContent.replaceAll("\u00a0", " "))
        .join("\n"),
    );
  }

  /** The numbers of the lines that have such a thing on or beside them. */
  linesWith(selector: string): Promise<number[]> {
    return this.page.locator(".editor-instance").evaluate((editor, selector) => {
      const middles = [...editor.querySelectorAll(selector)]
        .map((thing) => thing.getBoundingClientRect())
        .map(({ top, bottom }) => (top + bottom) / 2);
      return [...editor.querySelectorAll(".line-numbers")]
        .filter((number) => {
          const { top, bottom } = number.getBoundingClientRect();
          return middles.some((middle) => top < middle && middle < bottom);
        })
        .map((number) => Number(number.textContent))
        .sort((a, b) => a - b);
    }, selector);
  }

  /** Lines and columns count from 1. */
  async select(line: number, column: number, length: number): Promise<void> {
    const { keyboard } = this.page;
    await keyboard.press("Control+Home");
    for (let at = 1; at < line; at++) await keyboard.press("ArrowDown");
    for (let at = 1; at < column; at++) await keyboard.press("ArrowRight");
    for (let count = 0; count < length; count++) await keyboard.press("Shift+ArrowRight");
  }

  async answer(request: string): Promise<void> {
    const box = this.page.getByPlaceholder("What should change?");
    await box.fill(request);
    await box.press("Enter");
  }

  notification(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item", { hasText: text });
  }

  async picture(name: string): Promise<void> {
    const folder = process.env.STET_SCREENSHOTS;
    if (!folder) return;
    await this.page.mouse.move(200, 500);
    // Notifications fade in, and tooltips out.
    await this.page.waitForTimeout(1500);
    await this.page.screenshot({ path: join(folder, `${name.replace(/\W+/g, "-").slice(0, 40)}.png`) });
  }
}
