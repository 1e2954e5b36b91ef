// A file's conversation, as the server has it. The page only adds the request that is on its way there.
import { ApiError, failedWith, randomId, type Watcher } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type {
  AskRequest,
  Decided,
  DecideRequest,
  GoOnRequest,
  Range,
  ThreadTurn,
  Thread as Turns,
} from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import type { Tracker } from "../document/tracker.ts";
import type { Step } from "../document/undo.ts";
import { h } from "../ui/dom.ts";
import { markdown } from "../ui/markdown.ts";
import { working } from "../ui/working.ts";
import { Follower } from "./follower.ts";
import { revert, stepFor } from "./history.ts";

export interface Question extends Pick<AskRequest, "forWordings" | "showMarks"> {
  message: string;
  /** In the editor's text. */
  selection: Range | null;
}

function startedTurn(id: string, { message, forWordings = false }: Question, quote: string): ThreadTurn {
  const empty = { answer: "", questions: [], notices: [], unfinished: [], wordings: [], readings: [], changes: [] };
  const unknown = { selection: null, setback: null, confidence: null, spend: { tokens: 0, cost: 0 } };
  return { id, message, quote, forWordings, stage: "working", ...empty, ...unknown };
}

export class Thread {
  /** Progress, and the answer as it arrives. Null unless this tab is waiting for a model. */
  progress: HTMLElement | null = null;
  /** `isNew` if the last turn has just come to an end in this tab. */
  onChange: (isNew: boolean) => void = () => {};
  private readonly open: OpenFile;
  private readonly path: string;
  private readonly follower: Follower<Turns>;
  private stored: ThreadTurn[] = [];
  /** Shown in place of the server's, until that has ended. */
  private local: ThreadTurn | null = null;
  private asked: { range: Range | null; typed: Tracker } | null = null;
  private flight = new AbortController();
  private revision = "";

  constructor(open: OpenFile) {
    this.open = open;
    this.path = open.file.path;
    this.follower = new Follower(
      open,
      () => api.thread(this.path),
      ({ revision, turns }) => this.take(revision, turns),
    );
  }

  get turns(): ThreadTurn[] {
    return this.local ? [...this.stored.filter(({ id }) => id !== this.local?.id), this.local] : this.stored;
  }

  /** Where a range that the server gave is now. Null while that cannot be told. */
  place({ from, to }: Range): Range | null {
    const since = this.open.since(this.revision);
    return since && { from: since.mapPos(from, 1), to: Math.max(since.mapPos(from, 1), since.mapPos(to, -1)) };
  }

  /** What a turn was confined to. Null if that is gone, or not known. */
  selectionOf(turn: ThreadTurn): Range | null {
    const { range, typed } = this.asked ?? {};
    const now = turn === this.local ? range && typed?.map(range) : turn.selection && this.place(turn.selection);
    return now && now.from < now.to ? now : null;
  }

  get since(): ReturnType<OpenFile["since"]> {
    return this.open.since(this.revision);
  }

  refresh(): Promise<void> {
    return this.follower.refresh();
  }

  async clear(): Promise<void> {
    this.flight.abort();
    await api.clearThread(this.path);
    this.local = null;
    await this.refresh();
  }

  /** With the id of an earlier turn, it takes that one's place. */
  async ask(question: Question, id = randomId()): Promise<void> {
    const { view, sync } = this.open;
    const { selection: range, ...rest } = question;
    const quote = range ? view.state.sliceDoc(range.from, Math.min(range.to, range.from + 200)) : "";
    const typed = this.open.track();
    this.asked?.typed.stop();
    this.asked = { range, typed };
    await this.run(startedTurn(id, question, quote), async (watcher) => {
      // The server counts in its own text, and a notebook's may lack blank lines that were typed.
      if (this.open.file.language === "notebook") await sync.between(() => sync.settle([]));
      do await this.open.saved();
      while (sync.dirty);
      const selection = range ? typed.map(range) : undefined;
      return api.ask(id, { ...rest, path: this.path, revision: sync.revision, selection }, watcher);
    });
  }

  goOn(turn: ThreadTurn, verdict: Omit<GoOnRequest, "path">): Promise<void> {
    const started: ThreadTurn = { ...turn, stage: "working", readings: [] };
    return this.run(started, (watcher) => api.goOn(turn.id, { ...verdict, path: this.path }, watcher));
  }

  /** With no changes, it dismisses the turn's marks or wordings. */
  async decide(turnId: string, changes: number[], fate: DecideRequest["fate"], waive = false): Promise<void> {
    if (this.progress) throw new Error("wait for the answer first, or stop it");
    const decide = (chosen: DecideRequest["fate"]) =>
      api.decide(turnId, { path: this.path, changes, fate: chosen, waive });
    const swap = (chosen: DecideRequest["fate"]) => () => decide(chosen).then(() => this.refresh());
    const write = async (): Promise<Step | null> => {
      const { changeId } = await decide(fate);
      if (changeId) return this.acceptance(changeId, decide);
      return changes.length > 0 ? { undo: swap(fate === "open" ? "rejected" : "open"), redo: swap(fate) } : null;
    };
    try {
      await this.open.write(write).finally(() => this.refresh());
    } catch (error) {
      if (!failedWith(error, "offline")) throw error;
      if (this.open.sync.state.kind === "failed") {
        throw new ApiError("offline", "the server did not answer", "What it did will show here once it is back.");
      }
      // Only the answer may have been lost.
      const now = this.turns.find(({ id }) => id === turnId)?.changes ?? [];
      if (!now.some((change) => change.fate === fate)) throw error;
    }
  }

  async revert(changeId: string, undone: boolean): Promise<void> {
    await revert(this.open, changeId, undone).finally(() => this.refresh());
  }

  /** Undone, its changes wait in the text again. If they no longer can, it is undone like any other write. */
  private acceptance(firstId: string, decide: (fate: DecideRequest["fate"]) => Promise<Decided>): Step {
    let changeId = firstId;
    let waitsAgain = false;
    return {
      undo: async () => {
        waitsAgain = await decide("open").then(
          () => true,
          (error) => (failedWith(error, "stale", "not_found") ? false : Promise.reject(error)),
        );
        if (!waitsAgain) await stepFor(changeId).undo();
      },
      redo: async () => {
        if (waitsAgain) changeId = (await decide("accepted")).changeId ?? "";
        else await stepFor(changeId).redo();
      },
    };
  }

  private take(revision: string, turns: ThreadTurn[]): void {
    this.revision = revision;
    this.stored = turns;
    const isOver = turns.some(({ id, stage }) => id === this.local?.id && stage !== "working");
    const isNew = isOver && !this.progress;
    if (isNew) this.local = null;
    this.onChange(isNew);
  }

  private async run(turn: ThreadTurn, request: (watcher: Watcher) => Promise<Turns>): Promise<void> {
    this.flight.abort();
    this.flight = new AbortController();
    const { signal } = this.flight;
    const said = h("div", "answer");
    const progress = h("div", "turn-body", said);
    let answer = "";
    const onText = (text: string): void => {
      answer += text;
      said.replaceChildren(markdown(answer));
    };
    this.local = turn;
    this.progress = progress;
    const work = working({ parent: progress, label: "Working…", signal, onText }, request);
    this.onChange(false);
    const [result] = await Promise.allSettled([work]);
    if (this.progress !== progress) return;
    this.progress = null;
    if (result.status === "fulfilled") return this.follower.take(result.value);
    const error: Partial<ApiError> = result.reason;
    const { kind = "", message = "", hint = "" } = error;
    this.local = signal.aborted ? null : { ...turn, stage: "done", setback: { kind, message, hint, reply: "" } };
    this.onChange(true);
    await this.refresh();
  }
}
