// A file in an editor: the part that Write and Edit share.
import { type ChangeSet, EditorState, type Extension, Transaction } from "@codemirror/state";
import { EditorView, keymap, type ViewUpdate } from "@codemirror/view";
import { api } from "../api/routes.ts";
import type { Range, TextFile } from "../api/types.ts";
import { looksLikeProse, nameOf } from "../files/paths.ts";
import { recentVisits, recordVisit, type Visit } from "../files/recent.ts";
import type { PageContext } from "../shell/page.ts";
import { href } from "../shell/route.ts";
import { fill, h } from "../ui/dom.ts";
import { toast } from "../ui/notes.ts";
import { DraftStore } from "./draft.ts";
import { editorBasics } from "./editor.ts";
import { FileSync, isSavable, type SyncState } from "./file-sync.ts";
import { readOnlyBanner, syncBanner } from "./sync-banner.ts";
import { type Tracker, Trackers } from "./tracker.ts";

const POLL_MS = 2000;
const DRAFT_AFTER_MS = 300;
const STATE_LABELS: Record<SyncState["kind"], string> = {
  saved: "Saved",
  unsaved: "Saving…",
  conflict: "Not saved",
  unmergeable: "Not saved",
  deleted: "Not saved",
  failed: "Not saved",
};

export class OpenFile {
  readonly file: TextFile;
  readonly view: EditorView;
  readonly sync: FileSync;
  readonly banners: HTMLElement;
  private readonly problem = h("div");
  private readonly label = h("span", "save-state saved", STATE_LABELS.saved);
  private readonly trackers = new Trackers();
  private readonly listeners: ((update: ViewUpdate) => void)[] = [];
  private readonly drafts: DraftStore;
  private draftTimer: ReturnType<typeof setTimeout> | undefined;
  private shown = "saved";

  constructor(context: PageContext, file: TextFile, text: string, drafts: DraftStore, extensions: Extension) {
    this.file = file;
    this.drafts = drafts;
    const readOnly = !isSavable(file);
    this.banners = h("div", "banners", readOnly && readOnlyBanner(), this.problem);
    const save = (): boolean => Boolean(this.sync.sync());
    this.view = new EditorView({
      doc: text,
      extensions: [
        extensions,
        editorBasics(file),
        EditorState.readOnly.of(readOnly),
        keymap.of([{ key: "Mod-s", run: save }]),
        EditorView.updateListener.of((update) => this.updated(update)),
      ],
    });
    this.sync = new FileSync(file, {
      text: () => this.view.state.doc,
      track: () => this.track(),
      applyIncoming: (changes) => this.applyIncoming(changes),
      onState: (state) => this.show(state),
    });
    fill(context.heading, h("h1", { title: file.path }, file.path), this.label);
    this.watch(context);
  }

  onUpdate(listener: (update: ViewUpdate) => void): void {
    this.listeners.push(listener);
  }

  track(): Tracker {
    return this.trackers.begin(this.view.state.doc);
  }

  reveal({ from }: Range): void {
    this.view.dispatch({ effects: EditorView.scrollIntoView(from, { y: "start", yMargin: 72 }) });
  }

  /** For work that reads or writes the file itself: saves first, and takes in the result afterwards. */
  async onDisk<T>(work: () => Promise<T>): Promise<T> {
    if (!(await this.sync.sync())) throw new Error("the file has to be saved first: see the message above it");
    const result = await work();
    await this.sync.sync();
    return result;
  }

  private applyIncoming(changes: ChangeSet): void {
    this.view.dispatch({ changes, annotations: [Transaction.addToHistory.of(false), Transaction.remote.of(true)] });
  }

  private updated(update: ViewUpdate): void {
    if (update.docChanged) {
      this.trackers.record(update.changes);
      if (!update.transactions.every((change) => change.annotation(Transaction.remote))) this.sync.noteTyping();
      clearTimeout(this.draftTimer);
      this.draftTimer = setTimeout(() => this.keepDraft(), DRAFT_AFTER_MS);
    }
    for (const listener of this.listeners) listener(update);
  }

  /** Says whether closing the tab now would lose nothing. */
  keepDraft(): boolean {
    clearTimeout(this.draftTimer);
    if (!this.sync.dirty) {
      this.drafts.clear();
      return true;
    }
    const file = { ...this.file, text: this.sync.base.toString(), revision: this.sync.revision };
    return this.drafts.keep({ file, text: this.view.state.doc.toString() });
  }

  private show(state: SyncState): void {
    if (state.kind === "saved") this.drafts.clear();
    const key = state.kind === "failed" ? String(state.error) : state.kind;
    if (key === this.shown) return;
    this.shown = key;
    this.label.textContent = STATE_LABELS[state.kind];
    this.label.className = `save-state ${state.kind}`;
    fill(this.problem, syncBanner(state, this));
  }

  private watch({ signal, beforeNext }: PageContext): void {
    const poll = (): void => {
      if (!document.hidden && !this.view.composing && this.sync.state.kind !== "unsaved") void this.sync.sync();
    };
    const timer = setInterval(poll, POLL_MS);
    addEventListener("focus", poll, { signal });
    addEventListener("pagehide", () => this.keepDraft(), { signal });
    addEventListener("beforeunload", (event) => this.keepDraft() || event.preventDefault(), { signal });
    beforeNext(async () => {
      clearInterval(timer);
      this.keepDraft();
      if (this.sync.dirty) await this.sync.sync();
      this.view.destroy();
    });
  }
}

/** Opens the page's file, or its unsaved draft. Gives null if the user has been sent elsewhere, or has left. */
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
  const drafts = new DraftStore(context.stored, context.subject);
  const draft = drafts.take();
  const file = draft?.file ?? (await api.file(context.subject));
  if (context.signal.aborted) return null;
  recordVisit(context.stored, { path: file.path, page: file.prose ? page : "edit" });
  document.title = `${nameOf(file.path)} · Stet`;
  const open = new OpenFile(context, file, draft?.text ?? file.text, drafts, extensions(file));
  if (draft) open.sync.noteTyping();
  return open;
}
