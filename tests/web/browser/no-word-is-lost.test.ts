// The document model against the real server, with no page: random typing, tabs, edits on disk, lost requests, lost
// answers and restarts. Every word is typed once, so each can be looked for at the end. SEEDS=200 runs more.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ChangeSet, type ChangeSpec, type Text } from "@codemirror/state";
import { expect, onTestFinished, test, vi } from "vitest";
import { waitingDrafts } from "../../../web/src/document/draft.ts";
import { both, type FileSync, openDocument } from "../../../web/src/document/file-sync.ts";
import { Stored } from "../../../web/src/shell/storage.ts";
import { BINARY, Folder, type Started } from "./support/processes.ts";

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 12) }, (_, index) => index + 1);
const STEPS = 70;
const PATH = "draft.md";
const stored = new Stored("test");

class Tab {
  readonly sync: FileSync;
  text: Text;

  constructor(sync: FileSync) {
    this.sync = sync;
    this.text = sync.text;
    const applyIncoming = (changes: ChangeSet) => {
      this.text = changes.apply(this.text);
    };
    sync.host = { applyIncoming, onState: () => {}, onNotice: () => {} };
  }

  type(spec: ChangeSpec) {
    const changes = ChangeSet.of(spec, this.text.length);
    this.text = changes.apply(this.text);
    this.sync.record(changes);
  }

  keepBoth() {
    const { conflicts } = this.sync;
    this.sync.settle(conflicts);
    this.type(
      conflicts.map(({ from, to, theirs }) => ({ from, to, insert: both(this.text.sliceString(from, to), theirs) })),
    );
  }
}

class World {
  readonly folder = new Folder({});
  /** Typed, and not deleted on purpose. */
  readonly wanted = new Set<string>();
  server: Started | null = null;
  trouble: "none" | "request" | "answer" = "none";
  /** Runs once, while an answer is on its way. */
  meanwhile: (() => void) | null = null;
  private state: number;
  private count = 0;

  constructor(seed: number) {
    this.state = seed * 7919;
    const lines = Array.from({ length: 4 }, () => `${this.word()} ${this.word()} ${this.word()}`);
    this.folder.write(PATH, `${lines.join(seed % 2 ? "\n" : "\r\n\r\n")}\n`);
    this.standInForBrowser();
    onTestFinished(async () => {
      vi.unstubAllGlobals();
      vi.useRealTimers();
      await this.server?.stop();
      this.folder.remove();
    });
  }

  below(limit: number): number {
    this.state = (this.state * 48271) % 2147483647;
    return this.state % limit;
  }

  read = () => readFileSync(join(this.folder.root, PATH), "utf8");
  open = async () => new Tab((await openDocument(stored, PATH)).sync);

  /** Adds a word or a line, replaces a word, or deletes one. */
  change(text: string): { from: number; to: number; insert: string } {
    const words = [...text.matchAll(/\S+/g)];
    const { 0: word = "", index: from = 0 } = words[this.below(words.length || 1)] ?? {};
    const to = from + word.length;
    const kind = this.below(8);
    if (kind < 5) return { from: to, to, insert: (kind < 4 ? " " : "\n") + this.word() };
    this.wanted.delete(word);
    return { from, to, insert: kind < 7 ? this.word() : "" };
  }

  typeIn = (tab: Tab) => tab.type(this.change(tab.text.toString()));

  /** Sometimes it moves a line. */
  editOnDisk() {
    const text = this.read();
    const lines = text.split("\n");
    if (this.below(4) === 0) {
      lines.splice(this.below(lines.length), 0, ...lines.splice(this.below(lines.length), 1));
      return this.folder.write(PATH, lines.join("\n"));
    }
    const { from, to, insert } = this.change(text);
    this.folder.write(PATH, text.slice(0, from) + insert + text.slice(to));
  }

  async save(tab: Tab) {
    this.trouble = (["none", "none", "request", "answer"] as const)[this.below(4)] ?? "none";
    this.meanwhile = this.below(3) === 0 ? () => this.typeIn(tab) : null;
    await tab.sync.sync();
    this.trouble = "none";
    this.meanwhile = null;
    expect(tab.sync.text.toString()).toBe(tab.text.toString());
  }

  /** A closing page sends what it has, and never hears back. */
  async close(tab: Tab) {
    this.trouble = this.below(2) ? "answer" : "request";
    await tab.sync.sync();
    this.trouble = "none";
    tab.sync.close();
    await new Promise(setImmediate);
  }

  async restart(whileDown: () => Promise<unknown> = async () => {}) {
    await this.server?.stop();
    this.server = null;
    await whileDown();
    this.server = await this.folder.serve(BINARY);
  }

  private word(): string {
    this.count += 1;
    const word = `${["é", "ж", "w"][this.count % 3]}${this.count}x`;
    this.wanted.add(word);
    return this.count % 5 === 0 ? `😀 ${word}` : word;
  }

  private standInForBrowser() {
    const send = fetch;
    const items = new Map<string, string>();
    const held = new Set<string>();
    // Saves happen when the seed says so.
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"] });
    vi.stubGlobal("localStorage", {
      get length() {
        return items.size;
      },
      key: (index: number) => [...items.keys()][index],
      getItem: (key: string) => items.get(key),
      setItem: (key: string, value: string) => items.set(key, value),
      removeItem: (key: string) => items.delete(key),
    });
    const request = (name: string, work: () => Promise<void>) => held.add(name) && work().then(() => held.delete(name));
    vi.stubGlobal("navigator", { locks: { request, query: () => ({ held: [...held].map((name) => ({ name })) }) } });
    vi.stubGlobal("fetch", async (path: string, options: RequestInit) => {
      if (!this.server || this.trouble === "request") throw new TypeError("no connection");
      const headers = { ...options.headers, Authorization: `Bearer ${this.folder.env.STET_TOKEN}` };
      const response = await send(new URL(path, this.server.url), { ...options, headers, keepalive: false });
      const answer = new Response(await response.text(), response);
      this.meanwhile?.();
      this.meanwhile = null;
      if (this.trouble === "answer" && response.ok && options.method === "PUT") throw new TypeError("connection reset");
      return answer;
    });
  }
}

test.each(SEEDS)("no word is lost among tabs, edits on disk and a failing network (seed %i)", async (seed) => {
  const world = new World(seed);
  await world.restart();
  const tabs = [await world.open(), await world.open(), await world.open()];
  for (let step = 0; step < STEPS; step += 1) {
    const index = world.below(tabs.length);
    const tab = tabs[index] as Tab;
    const event = world.below(40);
    if (event < 16) world.typeIn(tab);
    else if (event < 29) await world.save(tab);
    else if (event < 33) world.editOnDisk();
    else if (event < 36 && tab.sync.state.kind === "conflict") tab.keepBoth();
    else if (event < 39) tabs[index] = await world.close(tab).then(world.open);
    else await world.restart(() => Promise.all(tabs.map((each) => each.sync.sync())));
  }
  for (const tab of tabs) await world.close(tab);
  while ((await waitingDrafts(stored)).length > 0) {
    const tab = await world.open();
    while (!(await tab.sync.sync())) tab.keepBoth();
    tab.sync.close();
  }
  const found = new Set(world.read().split(/\s+/));
  expect([...world.wanted].filter((word) => !found.has(word))).toEqual([]);
});

test.each(SEEDS.slice(0, SEEDS.length / 2))("a tab never conflicts with its own saves (seed %i)", async (seed) => {
  const world = new World(seed);
  await world.restart();
  let tab = await world.open();
  for (let step = 0; step < STEPS; step += 1) {
    const event = world.below(40);
    const { text } = tab;
    if (event < 18) world.typeIn(tab);
    else if (event < 34) await world.save(tab);
    else if (event < 39) tab = await world.close(tab).then(world.open);
    else await world.restart(() => tab.sync.sync());
    if (event >= 34) expect(tab.text.toString()).toBe(text.toString());
    expect(tab.sync.conflicts).toEqual([]);
  }
  await tab.sync.sync();
  expect(world.read().replaceAll("\r", "")).toBe(tab.text.toString());
});
