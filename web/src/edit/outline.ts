// The file's blocks, each with a lock that no model can pass.
import { api } from "../api/routes.ts";
import type { Block, FileLock, Range } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import type { Tracker } from "../document/tracker.ts";
import { button, iconButton } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { note, toast } from "../ui/notes.ts";
import { describeLock, Locks } from "./locks.ts";

const REFRESH_AFTER_MS = 600;
const MOST_LISTED = 1000;
const LANDMARKS = new Set("section module class type function method pattern member".split(" "));

/** Named blocks at any depth, and in code the top-level ones too. Prose without headings lists its paragraphs. */
function landmarks(blocks: Block[], prose: boolean): Block[] {
  const isTop = ({ level, kind }: Block): boolean => level === 1 && kind !== "comment" && kind !== "import";
  const named = blocks.filter((block) => LANDMARKS.has(block.kind) || (!prose && isTop(block)));
  return named.length > 0 ? named : blocks.filter(isTop);
}

export class Outline {
  readonly element: HTMLElement = h("nav", { class: "outline", "aria-label": "Outline" });
  onLock: () => void = () => {};
  private readonly open: OpenFile;
  private readonly locks: Locks;
  private blocks: Block[] = [];
  /** What has been typed since `blocks` were read. */
  private typed: Tracker;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private queue: Promise<unknown> = Promise.resolve();
  private drawn = "";

  constructor(open: OpenFile) {
    this.open = open;
    this.typed = open.track();
    this.locks = new Locks(open);
    this.locks.onChange = () => {
      this.render();
      if (this.lost.length > 0) this.after(() => this.followRenames());
    };
    open.onUpdate(({ docChanged }) => {
      if (!docChanged) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.after(() => this.read()), REFRESH_AFTER_MS);
    });
  }

  async start(): Promise<void> {
    await this.after(() => this.read());
    await this.locks.start();
  }

  private get lost(): FileLock[] {
    return this.locks.all.filter(({ ranges }) => ranges.length === 0);
  }

  /** A failure leaves the old outline in place. */
  private after(work: () => Promise<unknown>): Promise<unknown> {
    this.queue = this.queue.then(work).catch(() => null);
    return this.queue;
  }

  private async read(): Promise<void> {
    const typed = this.open.track();
    let spent = typed;
    try {
      const { blocks } = await api.outline(this.open.file.path, typed.start.toString());
      this.blocks = landmarks(blocks, this.open.file.prose);
      [spent, this.typed] = [this.typed, typed];
      this.render();
    } finally {
      spent.stop();
    }
  }

  private rangeOf(block: Block): Range {
    return this.typed.mapLines(block.startLine, block.endLine);
  }

  private liesOn(block: Block, { from, to }: Range): boolean {
    const { doc } = this.open.view.state;
    const own = this.rangeOf(block);
    const shareLine = (a: number, b: number): boolean => doc.lineAt(a).number === doc.lineAt(b).number;
    return from < to && shareLine(from, own.from) && shareLine(to, own.to);
  }

  /** A lock goes by its block's name. When that is retyped, and the block is still the same lines, it takes the new one. */
  private async followRenames(): Promise<void> {
    if (!this.typed.changes.empty || this.open.sync.dirty) return;
    for (const lock of this.lost.filter(({ own, kind }) => own && kind === "keep")) {
      const renamed = this.blocks.find((block) => this.locks.rangesOf(lock).some((it) => this.liesOn(block, it)));
      if (!renamed) continue;
      await this.locks.set(renamed.id, true);
      await this.locks.set(lock.block, false);
    }
  }

  private lockOn(block: Block): FileLock | undefined {
    return this.locks.all.find((lock) => this.locks.rangesOf(lock).some((range) => this.liesOn(block, range)));
  }

  private async toggle(block: Block, lock: FileLock | undefined): Promise<void> {
    if (lock && !lock.own) return toast(`${describeLock(lock)}. Change it there.`);
    await this.open.saved();
    await this.locks.set(lock?.block ?? block.id, !lock);
    this.onLock();
  }

  private row(block: Block, lock: FileLock | undefined, index: number): HTMLElement {
    const toggle = iconButton("lock", `Lock ${block.title}`, () => this.toggle(block, lock));
    toggle.ariaPressed = String(lock !== undefined);
    if (lock) toggle.title = describeLock(lock);
    const title = h("button", { type: "button", class: "title", title: block.title }, block.title || "Untitled");
    title.addEventListener("click", () => {
      const range = this.rangeOf(this.blocks[index] ?? block);
      this.open.view.dispatch({ selection: { anchor: range.from } });
      this.open.reveal(range, "start");
      this.open.view.focus();
    });
    return h("li", `depth-${Math.min(block.level, 4)}`, title, toggle);
  }

  private lostNote({ block }: FileLock): HTMLElement {
    const unlock = () => this.locks.set(block, false).then(this.onLock);
    const text = `The locked “${block}” cannot be found. Until it is back, every change to this file is held back.`;
    return note("warning", h("p", {}, text), button("Unlock it", unlock, "small"));
  }

  private render(): void {
    const rows = this.blocks.slice(0, MOST_LISTED).map((block) => ({ block, lock: this.lockOn(block) }));
    const key = JSON.stringify([rows.map(({ block, lock }) => [block.id, block.title, lock?.origin]), this.lost]);
    if (key === this.drawn) return;
    this.drawn = key;
    const buttons = (): HTMLElement[] => [...this.element.querySelectorAll("button")];
    const focused = buttons().indexOf(document.activeElement as HTMLElement);
    fill(
      this.element,
      h("h2", "label", "Outline"),
      rows.length > 0
        ? h(
            "ul",
            {},
            rows.map(({ block, lock }, index) => this.row(block, lock, index)),
          )
        : h("p", "hint", "Nothing yet."),
      this.lost.map((lock) => this.lostNote(lock)),
    );
    buttons()[focused]?.focus();
  }
}
