// Keeps an editor and its file in step: saves what is typed, and merges what changes on disk.
import { ChangeSet, Text } from "@codemirror/state";
import { ApiError, failedWith, fitsInRequest } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type { Saved, TextFile } from "../api/types.ts";
import type { Tracker } from "./tracker.ts";

const SAVE_AFTER_MS = 700;
const SAVE_WITHIN_MS = 5000;

export type SyncState =
  { kind: "saved" | "unsaved" | "conflict" | "unmergeable" | "deleted" } | { kind: "failed"; error: unknown };

export interface SyncHost {
  text: () => Text;
  track: () => Tracker;
  applyIncoming: (changes: ChangeSet) => void;
  onState: (state: SyncState) => void;
}

export function textOf(content: string): Text {
  return Text.of(content.split("\n"));
}

export function isSavable({ path, revision, text }: TextFile): boolean {
  return fitsInRequest(JSON.stringify({ path, revision, text }));
}

function stateAfter(error: unknown): SyncState {
  if (failedWith(error, "needs_user")) return { kind: "conflict" };
  if (failedWith(error, "unmergeable")) return { kind: "unmergeable" };
  return failedWith(error, "not_found") ? { kind: "deleted" } : { kind: "failed", error };
}

export class FileSync {
  /** The text and revision on which editor and file last agreed. */
  base: Text;
  revision: string;
  state: SyncState = { kind: "saved" };
  private readonly path: string;
  private readonly host: SyncHost;
  private queue: Promise<unknown> = Promise.resolve();
  private timer: ReturnType<typeof setTimeout> | undefined;
  private unsavedSince: number | null = null;

  constructor(file: TextFile, host: SyncHost) {
    this.path = file.path;
    this.base = textOf(file.text);
    this.revision = file.revision;
    this.host = host;
  }

  get dirty(): boolean {
    return !this.host.text().eq(this.base);
  }

  noteTyping(): void {
    if (this.state.kind === "saved") this.enter({ kind: "unsaved" });
    this.unsavedSince ??= Date.now();
    clearTimeout(this.timer);
    const wait = Math.min(SAVE_AFTER_MS, this.unsavedSince + SAVE_WITHIN_MS - Date.now());
    this.timer = setTimeout(() => this.sync(), wait);
  }

  /** Says whether the file now has what the editor had. Never rejects: a failure becomes the state. */
  sync(): Promise<boolean> {
    clearTimeout(this.timer);
    this.unsavedSince = null;
    const done = this.queue.then(() => this.exchange());
    this.queue = done;
    return done;
  }

  /** Settles a conflict: the editor's text then counts as typed over what `read` gives. No save runs meanwhile. */
  async rebase(read: () => Promise<TextFile>): Promise<void> {
    const rebased = this.queue.then(async () => {
      const file = await read();
      this.base = textOf(file.text);
      this.revision = file.revision;
    });
    this.queue = rebased.catch(() => null);
    await rebased;
    await this.sync();
  }

  private enter(state: SyncState): void {
    this.state = state;
    this.host.onState(state);
  }

  private async exchange(): Promise<boolean> {
    try {
      if (this.dirty || (await api.revision(this.path)).revision !== this.revision) await this.send();
      this.enter({ kind: this.dirty ? "unsaved" : "saved" });
      return true;
    } catch (error) {
      this.enter(stateAfter(error));
      return false;
    }
  }

  private async send(): Promise<void> {
    const typed = this.host.track();
    try {
      const saved = await this.save(typed.start.toString()).catch((error) => this.withoutMerging(error));
      const incoming = ChangeSet.of(saved.incoming, typed.start.length);
      this.base = incoming.apply(typed.start);
      this.revision = saved.revision;
      if (!incoming.empty) this.host.applyIncoming(incoming.map(typed.changes));
    } finally {
      typed.stop();
    }
  }

  private async save(text: string): Promise<Saved> {
    const body = { path: this.path, revision: this.revision, text };
    try {
      return await api.save(body);
    } catch (error) {
      if (!failedWith(error, "stale")) throw error;
      return api.save({ ...body, base: this.base.toString() });
    }
  }

  /** A merge sends the text twice. Where that is too much, the file is taken whole, unless that would lose typing. */
  private async withoutMerging(error: unknown): Promise<Saved> {
    if (!failedWith(error, "limit") || (await api.revision(this.path)).revision === this.revision) throw error;
    const file = this.dirty ? null : await api.file(this.path);
    if (!file || this.dirty) throw new ApiError("unmergeable", "the file is too large to merge", "");
    return { revision: file.revision, incoming: [{ from: 0, to: this.base.length, insert: file.text }], notices: [] };
  }
}
