// The browser, the scripted model and `stet serve`, all on loopback. The benchmark starts them the same way.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";
import { createInterface } from "node:readline";
import type { LaunchOptions } from "playwright-core";

export const BINARY: string = process.env.STET_BINARY ?? "build/stet";

/** `variable` names the program, if it is not on PATH. */
export function programPath(name: string, variable: string): string {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const path = process.env[variable] ?? onPath.find(existsSync);
  if (!path) throw new Error(`install ${name}, or name it in ${variable}`);
  return path;
}

export function chromiumOptions(): LaunchOptions {
  const executablePath = programPath("chromium", "CHROMIUM");
  const offline = ["background-networking", "component-update", "sync", "quic"].map((name) => `--disable-${name}`);
  const loopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1";
  return { executablePath, args: [...offline, loopbackOnly, "--disable-gpu", "--no-first-run"] };
}

export interface Started {
  url: string;
  stop: () => Promise<void>;
}

async function started(child: ChildProcess): Promise<Started> {
  const ended = once(child, "close");
  let errors = "";
  child.stderr?.on("data", (data) => {
    errors += data;
  });
  const stop = async (): Promise<void> => {
    child.kill();
    const [code] = await ended;
    if (code) throw new Error(`${child.spawnfile} ended with ${code}: ${errors}`);
  };
  for await (const url of createInterface(child.stdout as NodeJS.ReadableStream)) return { url, stop };
  throw new Error(`${child.spawnfile} did not start: ${errors}`);
}

export function startModel(): Promise<Started> {
  return started(spawn("python3", ["tests/support/scripted_model.py"]));
}

/** See tests/support/scripted_model.py for the rules. */
export async function scriptModel(url: string, rules: object[]): Promise<void> {
  await fetch(`${url}/_script`, { method: "POST", body: JSON.stringify(rules) });
}

export function provider(url: string, settings: object = {}): object {
  return { api: "openai-chat", baseUrl: `${url}/v1`, model: "main", smallModel: "small", maxRetries: 0, ...settings };
}

/** A scratch folder, served with a private home and none of the caller's keys. */
export class Folder {
  readonly home: string = mkdtempSync(join(tmpdir(), "stet-web-"));
  readonly root: string = join(this.home, "notes");
  readonly env: NodeJS.ProcessEnv = { PATH: process.env.PATH, HOME: this.home, STET_TOKEN: "a-token-for-tests" };

  constructor(files: Record<string, string>) {
    mkdirSync(this.root);
    for (const [name, text] of Object.entries(files)) this.write(name, text);
  }

  write(name: string, text: string): void {
    mkdirSync(dirname(join(this.root, name)), { recursive: true });
    writeFileSync(join(this.root, name), text);
  }

  configure(config: object): void {
    this.write("../.config/stet/config.yaml", JSON.stringify(config));
  }

  git(...words: string[]): void {
    const identity = ["-c", "user.name=Test", "-c", "user.email=test@example.com"];
    execFileSync("git", [...identity, ...words], { cwd: this.root, env: this.env, stdio: "pipe" });
  }

  commitAll(): void {
    this.git("init", "-b", "main");
    this.git("add", ".");
    this.git("commit", "-m", "Work");
  }

  serve(binary: string, port = "0"): Promise<Started> {
    return started(spawn(resolve(binary), ["serve", "--port", port], { cwd: this.root, env: this.env }));
  }

  remove(): void {
    rmSync(this.home, { recursive: true, force: true });
  }
}
