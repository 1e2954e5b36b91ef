// The file's blocks, each with a lock that no edit can pass.
import { api } from "../api/routes.ts";
import type { Block } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import type { Tracker } from "../document/tracker.ts";
import type { Stored } from "../shell/storage.ts";
import { iconButton } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { showMarks } from "./marks.ts";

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
  private readonly open: OpenFile;
  private readonly stored: Stored;
  private locks: Set<string>;
  private blocks: Block[] = [];
  /** What has been typed since `blocks` were read. */
  private typed: Tracker;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(open: OpenFile, stored: Stored) {
    this.open = open;
    this.stored = stored;
    this.locks = new Set(stored.get<string[]>(`locks:${open.file.path}`, []));
    this.typed = open.track();
    open.onUpdate(({ docChanged }) => {
      if (!docChanged) return;
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.refresh(), REFRESH_AFTER_MS);
    });
  }

  /** A failure leaves the old outline in place. */
  refresh(): Promise<unknown> {
    this.queue = this.queue.then(() => this.read()).catch(() => null);
    return this.queue;
  }

  /** The ids of the locked blocks, in the text as it is now. */
  async lockedIds(): Promise<string[]> {
    await this.refresh();
    return [...this.locks];
  }

  private async read(): Promise<void> {
    const typed = this.open.track();
    let spent = typed;
    try {
      const { blocks } = await api.outline(this.open.file.path, typed.start.toString());
      const fresh = landmarks(blocks, this.open.file.prose);
      this.locks = new Set([...this.locks].flatMap((id) => this.follow(id, fresh, typed)));
      this.blocks = fresh;
      [spent, this.typed] = [this.typed, typed];
      this.render();
      this.showLocks();
    } finally {
      spent.stop();
    }
  }

  /** A lock stays with its block when the block is renamed or renumbered. */
  private follow(id: string, fresh: Block[], since: Tracker): string[] {
    const old = this.blocks.find((block) => block.id === id);
    const now = old && this.typed.mapLines(old.startLine, old.endLine);
    const line = now && now.from < now.to ? since.lineAtStart(now.from) : 0;
    const inPlace = fresh.find((block) => block.startLine === line && block.kind === old?.kind);
    const block = inPlace ?? fresh.find((other) => other.id === id);
    return block ? [block.id] : [];
  }

  private showLocks(): void {
    this.stored.set(`locks:${this.open.file.path}`, this.locks.size > 0 ? [...this.locks] : null);
    const locks = this.blocks
      .filter(({ id }) => this.locks.has(id))
      .map((block) => ({
        ...this.typed.mapLines(block.startLine, block.endLine),
        directive: "KEEP",
        reason: "Locked",
      }));
    showMarks(this.open.view, { locks });
  }

  private row(block: Block): HTMLElement {
    const lock = iconButton("lock", `Lock ${block.title}`, () => {
      if (!this.locks.delete(block.id)) this.locks.add(block.id);
      lock.ariaPressed = String(this.locks.has(block.id));
      this.showLocks();
    });
    lock.ariaPressed = String(this.locks.has(block.id));
    const title = h("button", { type: "button", class: "title", title: block.title }, block.title || "Untitled");
    title.addEventListener("click", () => {
      const range = this.typed.mapLines(block.startLine, block.endLine);
      this.open.view.dispatch({ selection: { anchor: range.from } });
      this.open.reveal(range);
      this.open.view.focus();
    });
    return h("li", `depth-${Math.min(block.level, 4)}`, title, lock);
  }

  private render(): void {
    const rows = this.blocks.slice(0, MOST_LISTED).map((block) => this.row(block));
    const buttons = (): HTMLElement[] => [...this.element.querySelectorAll("button")];
    const focused = buttons().indexOf(document.activeElement as HTMLElement);
    fill(
      this.element,
      h("h2", "label", "Outline"),
      rows.length > 0 ? h("ul", {}, rows) : h("p", "hint", "Nothing yet."),
    );
    buttons()[focused]?.focus();
  }
}
