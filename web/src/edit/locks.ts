// The file's locks, which are the project's: lines of .stetlocks, and KEEP AS-IS comments.
import { api } from "../api/routes.ts";
import type { FileLock, FileLocks, Range } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import { Follower } from "./follower.ts";
import { marksOf, showMarks } from "./marks.ts";

export function describeLock({ kind, origin }: FileLock): string {
  return `${kind === "keep" ? "Locked" : "Add-only"} by ${origin || "a KEEP AS-IS comment"}`;
}

export class Locks {
  all: FileLock[] = [];
  onChange: () => void = () => {};
  private readonly open: OpenFile;
  private readonly follower: Follower<FileLocks>;

  constructor(open: OpenFile) {
    this.open = open;
    this.follower = new Follower(
      open,
      () => api.locks(open.file.path),
      (answer) => this.take(answer),
    );
  }

  /** The first release kept its locks in the browser. */
  async start(): Promise<void> {
    const { stored, file } = this.open;
    for (const block of stored.get<string[]>(`locks:${file.path}`, [])) await this.set(block, true).catch(() => null);
    stored.set(`locks:${file.path}`, null);
    await this.follower.refresh();
  }

  async set(block: string, locked: boolean): Promise<void> {
    await api.setLock({ path: this.open.file.path, block, locked });
    await this.follower.refresh();
  }

  /** Where it is in the editor. For one that fits no block now, where it last did. */
  rangesOf(lock: FileLock): Range[] {
    return marksOf(this.open.view, "locks").filter(({ id }) => id === lock.origin + lock.block);
  }

  private take({ revision, locks }: FileLocks): void {
    const since = this.open.since(revision);
    if (!since) return;
    const marks = locks.flatMap((lock) => {
      // Without the last line's end, so that what is typed on the next line stays outside.
      const now = lock.ranges.map(({ from, to }) => ({
        from: since.mapPos(from, 1),
        to: since.mapPos(Math.max(from, to - 1), 1),
      }));
      const look = { directive: lock.kind === "keep" ? "LOCKED" : "ADD-ONLY", reason: describeLock(lock) };
      return (now.length > 0 ? now : this.rangesOf(lock)).map(({ from, to }) => ({
        ...look,
        id: lock.origin + lock.block,
        from,
        to,
      }));
    });
    this.all = locks;
    showMarks(this.open.view, { locks: marks });
    this.onChange();
  }
}
