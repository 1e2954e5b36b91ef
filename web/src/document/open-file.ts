// A file in an editor: the part that Write and Edit share.
import { isolateHistory, redo, undo } from "@codemirror/commands";
import { type ChangeSet, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { ApiError } from "../api/client.ts";
import type { Range, TextFile } from "../api/types.ts";
import { looksLikeProse, nameOf } from "../files/paths.ts";
import { recentVisits, recordVisit, takeWantedLine, type Visit } from "../files/recent.ts";
import type { PageContext } from "../shell/page.ts";
import { href } from "../shell/route.ts";
import type { Stored } from "../shell/storage.ts";
import { button } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { sentence } from "../ui/format.ts";
import { toast } from "../ui/notes.ts";
import { withChange } from "./changed-ranges.ts";
import { conflictMarks, markConflicts } from "./conflicts.ts";
import { waitingDrafts } from "./draft.ts";
import { editorBasics } from "./editor.ts";
import { type FileSync, isSavable, openDocument, type SyncState } from "./file-sync.ts";
import { removedOf, setAside, survivors, undoButton } from "./set-aside.ts";
import { calmBanner, syncBanner } from "./sync-banner.ts";
import { type Tracker, Trackers } from "./tracker.ts";
import { asStep, type Step, UndoOrder } from "./undo.ts";

const POLL_MS = 2000;
const STATE_LABELS: Record<SyncState["kind"], string> = {
  saved: "Saved",
  unsaved: "Saving…",
  conflict: "Conflict",
  unmergeable: "Not saved",
  deleted: "Not saved",
  failed: "Not saved",
};

export class OpenFile {
  readonly file: TextFile;
  readonly view: EditorView;
  readonly sync: FileSync;
  readonly stored: Stored;
  readonly banners: HTMLElement;
  private readonly context: PageContext;
  private readonly problem = h("div");
  private readonly waiting = h("div");
  private readonly label = h("span", "save-state saved", STATE_LABELS.saved);
  private readonly trackers = new Trackers();
  private readonly undoOrder = new UndoOrder(this);
  private readonly updateListeners: ((update: ViewUpdate) => void)[] = [];
  private readonly savedListeners: (() => void)[] = [];
  /** What the server has just done, whose text is on its way here. */
  private step: Step | null = null;
  private typedHere: Range[] = [];
  private shown = "saved";

  constructor(context: PageContext, sync: FileSync, extensions: Extension) {
    const { file } = sync;
    this.context = context;
    this.file = file;
    this.sync = sync;
    this.stored = context.stored;
    const readOnly = !isSavable(file);
    const limit = "The editor saves no more than 16 MiB. `stet edit` can change it.";
    const notice = readOnly && calmBanner("This file is read-only here.", limit);
    this.banners = h("div", "banners", notice, this.problem, this.waiting);
    this.view = new EditorView({
      doc: sync.text,
      extensions: [
        extensions,
        editorBasics(file),
        conflictMarks,
        this.undoOrder.extension,
        EditorState.readOnly.of(readOnly),
        keymap.of([{ key: "Mod-s", run: () => Boolean(sync.sync()) }]),
        EditorView.updateListener.of((update) => this.updated(update)),
      ],
    });
    sync.host = {
      applyIncoming: (changes) => this.applyIncoming(changes),
      onState: (state) => this.show(state),
      onNotice: (text) => toast(sentence(text)),
    };
    this.show(sync.state);
    fill(context.heading, h("h1", { title: file.path }, file.path), this.label);
    this.watch(context);
  }

  onUpdate(listener: (update: ViewUpdate) => void): void {
    this.updateListeners.push(listener);
  }

  /** Each time that the editor is found to be in step with the file: after a save, and every two seconds. */
  onSaved(listener: () => void): void {
    this.savedListeners.push(listener);
  }

  /** Takes positions in the file at `revision` to the editor. Null if it is not the one that the editor has. */
  since(revision: string): ChangeSet | null {
    return revision === this.sync.revision ? this.sync.unsaved : null;
  }

  track(): Tracker {
    return this.trackers.begin(this.view.state.doc);
  }

  reveal({ from }: Range, y: "center" | "start" | "nearest" = "center"): void {
    const yMargin = y === "nearest" ? this.view.scrollDOM.clientHeight / 3 : 72;
    this.view.dispatch({ effects: EditorView.scrollIntoView(from, { y, yMargin }) });
  }

  /** For work that reads the file itself. */
  async saved(): Promise<void> {
    if (await this.sync.sync()) return;
    const { state } = this.sync;
    if (state.kind === "failed") throw state.error;
    if (state.kind === "conflict")
      throw new ApiError(state.kind, "first choose between the two versions above the text", "");
    throw new ApiError("unsaved", "the file has to be saved first", "The message above the text says how.");
  }

  /** For work that may write the file. What it did is then the next thing that Ctrl Z takes back. */
  write(work: () => Promise<Step | null>): Promise<void> {
    return this.undoOrder.after(async () => {
      await this.saved();
      try {
        await this.sync.between(async () => {
          this.step = await work();
        });
      } finally {
        await this.sync.sync();
      }
    });
  }

  private applyIncoming(changes: ChangeSet): void {
    const remote = { annotations: Transaction.remote.of(true) };
    const { step, view } = this;
    this.step = null;
    // Another program may have written an older copy over what was typed here.
    const lost = step ? [] : removedOf(this.typedHere, changes, view.state.doc);
    const undoable = lost.length > 0 ? isolateHistory.of("full") : Transaction.addToHistory.of(false);
    view.dispatch(step ? asStep(step, changes) : { changes, annotations: undoable }, remote);
    if (lost.length === 0) return;
    setAside(this.stored, this.file.path, lost);
    toast("A change on disk replaced words that you typed.", undoButton(view, "Undo that change"));
  }

  private updated(update: ViewUpdate): void {
    if (update.docChanged) this.trackers.record(update.changes);
    for (const done of update.transactions) {
      if (!done.docChanged) continue;
      if (!done.annotation(Transaction.remote)) this.sync.record(done.changes);
      this.typedHere = done.isUserEvent("input")
        ? withChange(this.typedHere, done.changes)
        : survivors(this.typedHere, done.changes);
    }
    for (const listener of this.updateListeners) listener(update);
  }

  private show(state: SyncState): void {
    const { conflicts } = this.sync;
    if (state.kind === "saved" && !this.context.signal.aborted) this.inStep();
    const versions = conflicts.map(({ from, to, theirs }) => [this.view.state.sliceDoc(from, to), theirs]);
    const key = (state.kind === "failed" ? String(state.error) : state.kind) + versions.join();
    if (key === this.shown) return;
    this.shown = key;
    this.label.textContent = STATE_LABELS[state.kind];
    this.label.className = `save-state ${state.kind}`;
    fill(this.problem, syncBanner(state, this));
    if (conflicts.length > 0 || this.view.state.field(conflictMarks).size > 0) {
      this.view.dispatch({ effects: markConflicts.of(conflicts) });
    }
  }

  private inStep(): void {
    if (this.step) this.view.dispatch(asStep(this.step));
    this.step = null;
    for (const listener of this.savedListeners) listener();
    void waitingDrafts(this.stored, this.file.path).then(({ length }) => {
      if (length > 0 === this.waiting.hasChildNodes()) return;
      const bring = button("Bring it back", this.context.reopen, "primary");
      fill(this.waiting, length > 0 && calmBanner("A closed tab left unsaved text for this file.", "", bring));
    });
  }

  /** Outside a field that has text of its own, the keys for undo are the editor's. */
  private undoFromOutside(event: KeyboardEvent): void {
    const { target } = event;
    const isField = (target instanceof HTMLTextAreaElement && target.value) || target instanceof HTMLInputElement;
    if (event.defaultPrevented || isField || !(event.ctrlKey || event.metaKey) || event.key.toLowerCase() !== "z")
      return;
    event.preventDefault();
    this.undoOrder.go(event.shiftKey ? redo : undo);
  }

  private watch({ signal, beforeNext }: PageContext): void {
    const { sync } = this;
    const poll = (): void => {
      if (!document.hidden && !this.view.composing && sync.state.kind !== "unsaved") void sync.sync();
    };
    const leave = (leaving: boolean): void => {
      sync.leaving = leaving;
      sync.keep();
      if (sync.dirty) void sync.sync();
    };
    const timer = setInterval(poll, POLL_MS);
    addEventListener("focus", poll, { signal });
    addEventListener("keydown", (event) => this.undoFromOutside(event), { signal });
    addEventListener("visibilitychange", () => leave(document.hidden), { signal });
    addEventListener("pagehide", () => leave(true), { signal });
    addEventListener("beforeunload", (event) => sync.keep() || event.preventDefault(), { signal });
    beforeNext(async () => {
      clearInterval(timer);
      this.view.destroy();
      sync.host = null;
      sync.leaving = true;
      sync.keep();
      if (sync.dirty) await sync.sync();
      sync.close();
    });
  }
}

/** Opens the page's file. Gives null if the user has been sent elsewhere, or has left. */
export async function openFile(
  context: PageContext,
  page: Visit["page"],
  extensions: (file: TextFile) => Extension,
): Promise<OpenFile | null> {
  if (!context.subject) {
    const last = recentVisits(context.stored).find(
      (visit) => page === "edit" || visit.page === page || looksLikeProse(visit.path),
    );
    if (!last) toast(page === "write" ? "Choose a draft, or start a new one." : "Choose a file to edit.");
    location.replace(last ? href(page, last.path) : href("files"));
    return null;
  }
  const { sync, restored } = await openDocument(context.stored, context.subject);
  if (context.signal.aborted) {
    sync.close();
    return null;
  }
  const { file } = sync;
  recordVisit(context.stored, { path: file.path, page: file.prose ? page : "edit" });
  document.title = `${nameOf(file.path)} · Stet`;
  if (restored) toast("Your unsaved text is back.");
  const open = new OpenFile(context, sync, extensions(file));
  const line = takeWantedLine(file.path);
  if (line && line <= sync.text.lines) {
    open.view.dispatch({ selection: { anchor: sync.text.line(line).from } });
    open.reveal(sync.text.line(line));
  }
  return open;
}
