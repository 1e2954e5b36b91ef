// One order for Ctrl Z: typing, and what the server did, such as writing a change that was accepted.
import { invertedEffects, isolateHistory, redo, undo } from "@codemirror/commands";
import {
  type ChangeSet,
  type Extension,
  Prec,
  type StateCommand,
  StateEffect,
  Transaction,
  type TransactionSpec,
} from "@codemirror/state";
import { type EditorView, keymap } from "@codemirror/view";
import { failedWith } from "../api/client.ts";
import { toast, toastError } from "../ui/notes.ts";
import type { FileSync } from "./file-sync.ts";

/** Has the server take something back, and do it again. */
export interface Step {
  undo: () => Promise<unknown>;
  redo: () => Promise<unknown>;
}

const stepEffect = StateEffect.define<Step>();

/** Enters a step in the editor's history, with what it changed in the text. */
export function asStep(step: Step, changes?: ChangeSet): TransactionSpec {
  return { changes, effects: stepEffect.of(step), annotations: isolateHistory.of("full") };
}

interface Undoing {
  readonly view: EditorView;
  readonly sync: FileSync;
  saved(): Promise<void>;
}

export class UndoOrder {
  readonly extension: Extension = [
    invertedEffects.of(({ effects }) =>
      effects.flatMap((it) => (it.is(stepEffect) ? stepEffect.of({ undo: it.value.redo, redo: it.value.undo }) : [])),
    ),
    Prec.high(
      keymap.of([
        { key: "Mod-z", run: () => this.go(undo), shift: () => this.go(redo) },
        { key: "Ctrl-y", mac: "Mod-Shift-z", run: () => this.go(redo) },
      ]),
    ),
  ];
  private readonly open: Undoing;
  private waiting = 0;
  private queue: Promise<unknown> = Promise.resolve();

  constructor(open: Undoing) {
    this.open = open;
  }

  /** Keys that are pressed while the server is at work wait their turn. */
  go(command: StateCommand): boolean {
    if (this.waiting === 0 && !this.next(command)) command(this.open.view);
    else this.after(() => this.withServer(command).catch(toastError));
    return true;
  }

  /** Until `work` ends, Ctrl Z waits for it. */
  after<T>(work: () => Promise<T>): Promise<T> {
    this.waiting += 1;
    const done = this.queue.then(work).finally(() => {
      this.waiting -= 1;
    });
    this.queue = done.catch(() => null);
    return done;
  }

  private next(command: StateCommand): Step | undefined {
    let step: Step | undefined;
    command({
      state: this.open.view.state,
      dispatch: ({ effects }) => {
        step = effects.find((effect) => effect.is(stepEffect))?.value;
      },
    });
    return step;
  }

  private async withServer(command: StateCommand): Promise<void> {
    const { view, sync } = this.open;
    const step = this.next(command);
    if (!step) return void command(view);
    await this.open.saved();
    await sync.between(async () => {
      try {
        await step.redo();
        // The editor makes the same change, so the merge that follows finds nothing to do.
        if (this.next(command) === step) command(view);
      } catch (error) {
        if (failedWith(error, "offline", "unauthorized", "busy")) throw error;
        this.skip(command);
        toast("That step can no longer be taken back, so it was passed over.");
      }
    });
    await sync.sync();
  }

  private skip(command: StateCommand): void {
    const { view } = this.open;
    command({
      state: view.state,
      dispatch: (done) => {
        view.dispatch(done);
        const changes = done.changes.invert(done.startState.doc);
        view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
      },
    });
  }
}
