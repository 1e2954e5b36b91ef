// Text that the server has not confirmed. Each opening of a file keeps its own, so no tab can overwrite another's.
import { ChangeSet, Text } from "@codemirror/state";
import { api } from "../api/routes.ts";
import type { Saved, TextFile } from "../api/types.ts";
import type { Stored } from "../shell/storage.ts";

const PREFIX = "draft:";

/** A save that has had no answer, and so may or may not have been written. */
export interface Sent {
  writer: string;
  serial: number;
  changes: ChangeSet;
}

/** The text is `file.text`, then what was sent, then what was typed. */
export interface Draft {
  file: TextFile;
  sent: Sent | null;
  typed: ChangeSet;
}

export interface KeptDraft extends Draft {
  key: string;
  time: number;
}

interface StoredDraft {
  file: TextFile;
  sent?: (Omit<Sent, "changes"> & { changes: unknown }) | null;
  typed?: unknown;
  /** The first release kept this in place of `typed`. */
  text?: string;
  time?: number;
}

export function textOf(content: string): Text {
  return Text.of(content.split("\n"));
}

export function cleanDraft(file: TextFile): Draft {
  return { file, sent: null, typed: ChangeSet.empty(file.text.length) };
}

export function unsavedIn({ sent, typed }: Pick<Draft, "sent" | "typed">): ChangeSet {
  return sent ? sent.changes.compose(typed) : typed;
}

export function wholeText(draft: Draft): Text {
  return unsavedIn(draft).apply(textOf(draft.file.text));
}

/** The answer that the server gave to that save. It fails as `stale` if there was none, and never writes. */
export function receiptFor(path: string, { writer, serial }: Sent): Promise<Saved> {
  return api.save({ path, revision: "", changes: [], writer, serial });
}

export function keyOf(writer: string): string {
  return PREFIX + writer;
}

/** Says whether there was room. */
export function keepDraft(stored: Stored, key: string, draft: Draft | null): boolean {
  return stored.set(key, draft && { ...draft, time: Date.now() });
}

/** Tells other tabs that this draft is in use, until the function that it gives is called, or the tab ends. */
export function claimDraft(key: string): () => void {
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  void navigator.locks?.request(key, () => released);
  return release;
}

function readDraft(stored: Stored, key: string): KeptDraft[] {
  const kept = stored.get<StoredDraft | null>(key, null);
  if (!kept) return [];
  const { file, sent, typed, text, time = 0 } = kept;
  const { length } = file.text;
  return [
    {
      key,
      time,
      file,
      sent: sent ? { ...sent, changes: ChangeSet.fromJSON(sent.changes) } : null,
      typed: typed ? ChangeSet.fromJSON(typed) : ChangeSet.of({ from: 0, to: length, insert: text }, length),
    },
  ];
}

/** A closing tab sends its text, and cannot wait for the answer. */
async function wasWritten({ file, sent, typed }: Draft): Promise<boolean> {
  const saved = sent && typed.empty ? await receiptFor(file.path, sent).catch(() => null) : null;
  return saved?.conflicts.length === 0;
}

/** Those that no tab is working on, oldest first. */
export async function waitingDrafts(stored: Stored, path?: string): Promise<KeptDraft[]> {
  const keys = stored.keys(PREFIX);
  const inUse = keys.length > 0 ? ((await navigator.locks?.query())?.held ?? []) : [];
  const waiting: KeptDraft[] = [];
  for (const key of keys.filter((key) => !inUse.some(({ name }) => name === key))) {
    for (const draft of readDraft(stored, key).filter(({ file }) => file.path === (path ?? file.path))) {
      if (await wasWritten(draft)) keepDraft(stored, key, null);
      else waiting.push(draft);
    }
  }
  return waiting.sort((a, b) => a.time - b.time);
}
