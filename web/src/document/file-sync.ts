// The one model of a document. It saves what is typed, merges what changes on disk, and keeps a draft meanwhile.
//
//   base ── sent ── typed ──▶ the editor's text
//
// `base` is a text that both the editor's and the file's were made from, so the server can always merge them. Where
// both changed the same words, each keeps its own and `base` keeps the old ones, until the user chooses.
import { ChangeSet, type Text } from "@codemirror/state";
import { ApiError, failedWith, fitsInRequest, randomId } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type { IncomingChange, Range, Saved, TextFile } from "../api/types.ts";
import type { Stored } from "../shell/storage.ts";
import {
  claimDraft,
  cleanDraft,
  type Draft,
  keepDraft,
  keyOf,
  receiptFor,
  type Sent,
  textOf,
  unsavedIn,
  waitingDrafts,
} from "./draft.ts";

const KEEP_AFTER_MS = 300;
const SAVE_AFTER_MS = 700;
const SAVE_WITHIN_MS = 5000;

export type SyncState =
  { kind: "saved" | "unsaved" | "conflict" | "unmergeable" | "deleted" } | { kind: "failed"; error: unknown };

/** Its range is that of the editor's version. */
export interface Conflict extends Range {
  theirs: string;
  inBase: Range;
}

export interface SyncHost {
  /** These are not typing, and so must not be recorded. */
  applyIncoming: (changes: ChangeSet) => void;
  onState: (state: SyncState) => void;
  onNotice: (notice: string) => void;
}

export function isSavable({ path, revision, text }: TextFile): boolean {
  return fitsInRequest(JSON.stringify({ path, revision, text }));
}

/** Two versions in a row, kept apart if neither brings a gap. */
export function both(first: string, second: string): string {
  const gap = first.includes("\n") || second.includes("\n") ? "\n" : " ";
  return /\S$/.test(first) && /^\S/.test(second) ? first + gap + second : first + second;
}

function stateAfter(error: unknown): SyncState {
  if (failedWith(error, "unmergeable")) return { kind: "unmergeable" };
  return failedWith(error, "not_found") ? { kind: "deleted" } : { kind: "failed", error };
}

function listed(changes: ChangeSet): IncomingChange[] {
  const list: IncomingChange[] = [];
  changes.iterChanges((from, to, _from, _to, text) => list.push({ from, to, insert: text.toString() }));
  return list;
}

/** What is typed at its edges joins it. */
function moved(conflict: Conflict, changes: ChangeSet): Conflict {
  return { ...conflict, from: changes.mapPos(conflict.from, -1), to: changes.mapPos(conflict.to, 1) };
}

export class FileSync {
  readonly file: TextFile;
  host: SyncHost | null = null;
  state: SyncState = { kind: "saved" };
  conflicts: Conflict[] = [];
  /** At which the file's text is `base`. Empty if there is none. */
  revision: string;
  /** The tab may end at any moment, so a save is noted in the draft before it goes. */
  leaving = false;
  private base: Text;
  private sent: Sent | null;
  private typed: ChangeSet;
  /** The file's revision when it had nothing more to say, nor the editor to send. Else empty. */
  private settledAt: string;
  private readonly stored: Stored;
  private readonly writer = randomId();
  private readonly release = claimDraft(keyOf(this.writer));
  private serial = 0;
  private queue: Promise<unknown> = Promise.resolve();
  private keepTimer: ReturnType<typeof setTimeout> | undefined;
  private saveTimer: ReturnType<typeof setTimeout> | undefined;
  private unsavedSince: number | null = null;

  constructor(stored: Stored, { file, sent, typed }: Draft) {
    this.stored = stored;
    this.file = file;
    this.base = textOf(file.text);
    this.revision = file.revision;
    this.sent = sent;
    this.typed = typed;
    this.settledAt = this.dirty ? "" : file.revision;
  }

  get dirty(): boolean {
    return this.sent !== null || !this.typed.empty;
  }

  /** From the text at `revision` to the editor's. */
  get unsaved(): ChangeSet {
    return unsavedIn({ sent: this.sent, typed: this.typed });
  }

  get text(): Text {
    return this.unsaved.apply(this.base);
  }

  get draft(): Draft {
    const file = { ...this.file, text: this.base.toString(), revision: this.revision };
    return { file, sent: this.sent, typed: this.typed };
  }

  /** On the typing path. */
  record(changes: ChangeSet): void {
    this.typed = this.typed.compose(changes);
    this.settledAt = "";
    if (this.conflicts.length > 0) this.conflicts = this.conflicts.map((conflict) => moved(conflict, changes));
    if (this.state.kind === "saved") this.enter({ kind: "unsaved" });
    this.unsavedSince ??= Date.now();
    clearTimeout(this.keepTimer);
    clearTimeout(this.saveTimer);
    this.keepTimer = setTimeout(() => this.keep(), KEEP_AFTER_MS);
    const wait = Math.min(SAVE_AFTER_MS, this.unsavedSince + SAVE_WITHIN_MS - Date.now());
    this.saveTimer = setTimeout(() => this.sync(), wait);
  }

  /** Says whether closing the tab now would lose nothing. */
  keep(): boolean {
    clearTimeout(this.keepTimer);
    return keepDraft(this.stored, keyOf(this.writer), this.dirty ? this.draft : null) || !this.dirty;
  }

  /** Says whether the file now has what the editor had. Never rejects: a failure becomes the state. */
  sync(): Promise<boolean> {
    clearTimeout(this.saveTimer);
    this.unsavedSince = null;
    return this.between(() => this.exchange());
  }

  /** Runs `work` while no save is away. */
  between<T>(work: () => Promise<T> | T): Promise<T> {
    const done = this.queue.then(work);
    this.queue = done.catch(() => null);
    return done;
  }

  /** Leaves what is unsaved for another tab to take up. */
  close(): void {
    clearTimeout(this.saveTimer);
    this.keep();
    this.release();
  }

  /** For text that has been put elsewhere. */
  discard(): void {
    this.base = this.text;
    this.sent = null;
    this.typed = ChangeSet.empty(this.base.length);
    this.keep();
  }

  /** Ends these conflicts: what the editor has there then counts as typed over the file's words. */
  settle(conflicts: Conflict[]): void {
    const theirs = conflicts.map(({ inBase, theirs }) => ({ ...inBase, insert: theirs }));
    this.conflicts = [];
    this.rebase(ChangeSet.of(theirs, this.base.length), "");
  }

  /** The editor's text then counts as typed over this. */
  startFrom({ text, revision }: TextFile): void {
    this.rebase(ChangeSet.of({ from: 0, to: this.base.length, insert: text }, this.base.length), revision);
  }

  private rebase(changes: ChangeSet, revision: string): void {
    this.typed = changes.invert(this.base).compose(this.unsaved);
    this.sent = null;
    this.base = changes.apply(this.base);
    this.revision = revision;
    this.settledAt = "";
  }

  private enter(state: SyncState): void {
    this.state = state;
    this.host?.onState(state);
  }

  private async exchange(): Promise<boolean> {
    try {
      if (this.sent) await this.recall(this.sent);
      if (!this.settledAt || (await api.revision(this.file.path)).revision !== this.settledAt) await this.send();
      this.enter({ kind: this.conflicts.length > 0 ? "conflict" : this.dirty ? "unsaved" : "saved" });
      return this.conflicts.length === 0;
    } catch (error) {
      this.enter(stateAfter(error));
      return false;
    }
  }

  private async recall(sent: Sent): Promise<void> {
    try {
      this.confirm(sent, await receiptFor(this.file.path, sent));
    } catch (error) {
      if (!failedWith(error, "stale", "not_found")) throw error;
      this.takeBack();
    }
  }

  private takeBack(): void {
    this.typed = this.unsaved;
    this.sent = null;
  }

  private async send(): Promise<void> {
    const sent = { writer: this.writer, serial: ++this.serial, changes: this.typed };
    this.sent = sent;
    this.typed = ChangeSet.empty(sent.changes.newLength);
    this.settledAt = "";
    if (this.leaving) this.keep();
    try {
      this.confirm(sent, await this.save(sent).catch((error) => this.withoutMerging(sent, error)));
    } catch (error) {
      if (!failedWith(error, "offline")) this.takeBack();
      this.keep();
      throw error;
    }
  }

  /** First only the changes, which are small enough to outlive a closing page. */
  private async save({ writer, serial, changes }: Sent): Promise<Saved> {
    const body = { path: this.file.path, revision: this.revision, writer, serial };
    try {
      if (this.revision) return await api.save({ ...body, changes: listed(changes) });
    } catch (error) {
      if (!failedWith(error, "stale")) throw error;
    }
    const text = changes.apply(this.base).toString();
    return api.save({ ...body, text, base: this.base.toString(), mayConflict: true });
  }

  /** A merge sends the text twice. Where that is too much, the file is taken whole, unless that would lose typing. */
  private async withoutMerging({ changes }: Sent, error: unknown): Promise<Saved> {
    if (!failedWith(error, "limit")) throw error;
    const { text, revision } = await api.file(this.file.path);
    if (revision === this.revision) throw error;
    if (!changes.empty || !this.typed.empty) throw new ApiError("unmergeable", "the file is too large to merge", "");
    return { revision, incoming: [{ from: 0, to: this.base.length, insert: text }], conflicts: [], notices: [] };
  }

  private confirm(sent: Sent, saved: Saved): void {
    // What was typed meanwhile may clash with what comes in, so that is left to the next merge.
    const isCurrent = this.typed.empty;
    const incoming = ChangeSet.of(isCurrent ? saved.incoming : [], sent.changes.newLength);
    const merged = incoming.apply(sent.changes.apply(this.base));
    const later = isCurrent ? ChangeSet.empty(merged.length) : this.typed;
    let shift = 0;
    const conflicts = saved.conflicts.map(({ from: start, to: end, theirs, was }) => {
      const from = incoming.mapPos(start, 1);
      const inBase = { from: from + shift, to: from + shift + was.length };
      shift += was.length - (end - start);
      return { from, to: from + end - start, insert: was, theirs, inBase };
    });
    const toBase = ChangeSet.of(conflicts, merged.length);
    this.base = toBase.apply(merged);
    this.sent = null;
    this.typed = toBase.invert(merged).compose(later);
    this.conflicts = conflicts.map((conflict) => moved(conflict, later));
    this.revision = conflicts.length === 0 && (isCurrent || saved.incoming.length === 0) ? saved.revision : "";
    this.settledAt = isCurrent ? saved.revision : "";
    this.keep();
    if (!incoming.empty) this.host?.applyIncoming(incoming);
    for (const notice of saved.notices) this.host?.onNotice(notice);
  }
}

/** Opens a file, once the text that closed tabs left for it is saved. The first that cannot be is what is opened. */
export async function openDocument(stored: Stored, path: string): Promise<{ sync: FileSync; restored: boolean }> {
  const waiting = await waitingDrafts(stored, path);
  for (const draft of waiting) {
    const sync = new FileSync(stored, draft);
    keepDraft(stored, draft.key, null);
    sync.keep();
    if (!(await sync.sync()) || draft === waiting.at(-1)) return { sync, restored: true };
    sync.close();
  }
  return { sync: new FileSync(stored, cleanDraft(await api.file(path))), restored: false };
}
