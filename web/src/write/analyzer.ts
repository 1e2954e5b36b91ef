// Decides when Gadfly reads what. The built-in rules answer first, then the model; one request is away at a time.
import type { ChangeDesc, EditorState, TransactionSpec } from "@codemirror/state";
import { failedWith, type Progress, type Watcher } from "../api/client.ts";
import type { Range } from "../api/types.ts";
import { joined, moved, withChange, without } from "../document/changed-ranges.ts";
import { changeFlags, packedFlagsOf } from "./flags.ts";
import type { FlagChanges } from "./packed.ts";
import type { Question } from "./worker.ts";

export const DEBOUNCE_MS = 500;

/** Of a reading that was not cut short. */
export interface Outcome {
  notice: string;
  failure: string;
  /** Whether the built-in rules answered. */
  reached: boolean;
}

export interface AnalyzerHost {
  noteId: string;
  editor: { state: EditorState; composing: boolean; viewport: Range; dispatch: (spec: TransactionSpec) => void };
  ask: (question: Question, watcher: Watcher) => Promise<FlagChanges>;
  /** Asked each time that there is something for a model to read. */
  mayUseModel: () => boolean;
  onBusy: (busy: boolean) => void;
  onOutcome: (outcome: Outcome) => void;
}

export class Analyzer {
  /** Reads only when asked to. */
  quiet = false;
  private readonly host: AnalyzerHost;
  private readonly unread: Record<"rules" | "model", Range[]> = { rules: [], model: [] };
  /** What the model has never read, as opposed to what was typed since. */
  private unseen: Range[];
  private readonly editorId = Math.random().toString(36).slice(2);
  private version = 0;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private flight: AbortController | null = null;

  constructor(host: AnalyzerHost) {
    this.host = host;
    this.unseen = [{ from: 0, to: host.editor.state.doc.length }];
  }

  /** From 0 to 1. */
  get shareSeen(): number {
    return 1 - this.unseen.reduce((sum, { from, to }) => sum + to - from, 0) / (this.host.editor.state.doc.length || 1);
  }

  /** On the typing path, so it only notes where the change was. */
  noteChange(change: ChangeDesc): void {
    this.version += 1;
    this.unread.rules = withChange(this.unread.rules, change);
    this.unread.model = withChange(this.unread.model, change);
    this.unseen = moved(this.unseen, change);
    if (this.quiet) this.stop();
    else this.readSoon();
  }

  /** Has the rules read the whole text now, and the model `forModel`, besides what has changed. */
  read(forModel: Range[] = []): Promise<void> {
    this.unread.rules = [{ from: 0, to: this.host.editor.state.doc.length }];
    this.unread.model = joined([...this.unread.model, ...forModel]);
    return this.run();
  }

  /** Has the model read what it has left of `range`, such as the screen after scrolling. */
  catchUp(range: Range): void {
    if (this.quiet || this.flight || this.unread.rules.length > 0) return;
    const onScreen = without(this.unseen, without(this.unseen, [range]));
    if (onScreen.length + this.unread.model.length === 0 || !this.host.mayUseModel()) return;
    this.unread.model = joined([...this.unread.model, ...onScreen]);
    void this.run();
  }

  /** Gives up a request that waits for the model. What it was about stays unread. */
  yieldModel(): void {
    if (this.flight && this.unread.rules.length === 0) this.stop();
  }

  stop(): void {
    this.abandon();
    this.host.onBusy(false);
  }

  private abandon(): void {
    clearTimeout(this.timer);
    // Without a reason the browser makes an exception, and its stack trace slows the key.
    this.flight?.abort("overtaken");
    this.flight = null;
  }

  private readSoon(): void {
    this.abandon();
    this.timer = setTimeout(() => this.run(), DEBOUNCE_MS);
  }

  private async run(): Promise<void> {
    this.abandon();
    if (this.host.editor.composing) return this.readSoon();
    const flight = new AbortController();
    this.flight = flight;
    const outcome: Outcome = { notice: "", failure: "", reached: false };
    try {
      this.host.onBusy(true);
      if (this.unread.rules.length > 0) await this.ask("rules", flight.signal, outcome);
      outcome.reached = true;
      if (this.unread.model.length > 0 && this.host.mayUseModel()) await this.ask("model", flight.signal, outcome);
    } catch (error) {
      if (!failedWith(error, "aborted") && error instanceof Error) outcome.failure = error.message;
    }
    if (flight.signal.aborted) return;
    this.flight = null;
    this.host.onBusy(false);
    this.host.onOutcome(outcome);
  }

  private async ask(reader: "rules" | "model", signal: AbortSignal, outcome: Outcome): Promise<void> {
    const onProgress = ({ kind, text }: Progress): void => {
      if (kind === "notice") outcome.notice = text;
      if (kind === "warning") outcome.failure = text;
    };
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
    if (!outcome.failure) {
      if (reader === "model") this.unseen = without(this.unseen, this.unread.model);
      this.unread[reader] = [];
    }
    if (changes.gone) editor.dispatch({ effects: changeFlags.of(changes) });
  }
}
