// Decides when Gadfly reads what. The built-in rules answer first, then the model; one request is away at a time.
import type { ChangeDesc, EditorState, TransactionSpec } from "@codemirror/state";
import { failedWith, type Progress, type Watcher } from "../api/client.ts";
import type { Range } from "../api/types.ts";
import { joined, withChange } from "../document/changed-ranges.ts";
import { changeFlags, packedFlagsOf } from "./flags.ts";
import type { FlagChanges } from "./packed.ts";
import type { Question } from "./worker.ts";

export const DEBOUNCE_MS = 500;

export interface AnalyzerHost {
  noteId: string;
  editor: { state: EditorState; composing: boolean; viewport: Range; dispatch: (spec: TransactionSpec) => void };
  ask: (question: Question, watcher: Watcher) => Promise<FlagChanges>;
  /** Asked each time that there is something for a model to read. */
  mayUseModel: () => boolean;
  /** `remark` is the server's last notice or failure, if any. */
  onActivity: (busy: boolean, remark: string) => void;
}

export class Analyzer {
  /** Reads only when asked to. */
  quiet = false;
  private readonly host: AnalyzerHost;
  private readonly unread: Record<"rules" | "model", Range[]> = { rules: [], model: [] };
  private readonly editorId = Math.random().toString(36).slice(2);
  private version = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private flight: AbortController | null = null;

  constructor(host: AnalyzerHost) {
    this.host = host;
  }

  /** On the typing path, so it only notes where the change was. */
  noteChange(change: ChangeDesc): void {
    this.version += 1;
    this.unread.rules = withChange(this.unread.rules, change);
    this.unread.model = withChange(this.unread.model, change);
    this.stop();
    if (!this.quiet) this.readSoon();
  }

  /** Has the rules read the whole text now, and the model `forModel`, besides what has changed. */
  read(forModel: Range[] = []): Promise<void> {
    this.unread.rules = [{ from: 0, to: this.host.editor.state.doc.length }];
    this.unread.model = joined([...this.unread.model, ...forModel]);
    return this.run();
  }

  stop(): void {
    clearTimeout(this.timer);
    if (!this.flight) return;
    this.flight.abort();
    this.flight = null;
    this.host.onActivity(false, "");
  }

  private readSoon(): void {
    this.timer = setTimeout(() => this.run(), DEBOUNCE_MS);
  }

  private async run(): Promise<void> {
    this.stop();
    if (this.host.editor.composing) return this.readSoon();
    const flight = new AbortController();
    this.flight = flight;
    let remark = "";
    const onProgress = ({ kind, text }: Progress): void => {
      if (kind === "notice" || kind === "warning") remark = text;
    };
    try {
      this.host.onActivity(true, "");
      await this.ask("rules", flight.signal, onProgress);
      if (this.unread.model.length > 0 && this.host.mayUseModel()) await this.ask("model", flight.signal, onProgress);
    } catch (error) {
      if (!failedWith(error, "aborted") && error instanceof Error) remark = error.message;
    }
    if (flight.signal.aborted) return;
    this.flight = null;
    this.host.onActivity(false, remark);
  }

  private async ask(reader: "rules" | "model", signal: AbortSignal, onProgress: (it: Progress) => void): Promise<void> {
    const { editor, noteId } = this.host;
    const request = {
      noteId,
      editorId: this.editorId,
      docVersion: this.version,
      changedRanges: this.unread[reader],
      plainText: editor.state.doc.toString(),
      contextWindow: [{ from: editor.viewport.from, to: editor.viewport.to }],
      known: packedFlagsOf(editor.state),
      builtinOnly: reader === "rules",
    };
    const changes = await this.host.ask(request, { signal, onProgress });
    signal.throwIfAborted();
    if (editor.composing) return this.readSoon();
    this.unread[reader] = [];
    if (changes.gone) editor.dispatch({ effects: changeFlags.of(changes) });
  }
}
