// Reviews under way. They run on the server, so they are the same after a reload and in every tab.
import { failedWith, randomId } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type { ReviewRequest, ReviewRun, RunLine } from "../api/types.ts";
import { href } from "../shell/route.ts";
import { button } from "../ui/buttons.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { costOf, sentence } from "../ui/format.ts";
import { errorNote, note, withCode } from "../ui/notes.ts";

const POLL_MS = 500;

/** Reviewers work side by side. Any other stage is over once the next has begun. */
function lineView({ kind, stage, text, done, total }: RunLine, isLast: boolean): Child {
  if (kind !== "progress") return h("li", kind, withCode(stage ? text : sentence(text)));
  if (!text.startsWith(`${stage} is reviewing`))
    return isLast && h("li", {}, stage === "verify" ? text : sentence(text).slice(0, -1), "…");
  return h("li", {}, `${stage} is reading`, total > 1 && ` part ${done + 1} of ${total}`, "…");
}

class RunCard {
  readonly element: HTMLElement;
  private readonly title = h("strong");
  private readonly spent = h("span", "hint");
  private readonly lines = h("ul", "run-lines");

  constructor(id: string) {
    const stop = button("Stop", () => api.endRun(id), "small");
    this.element = h(
      "div",
      "card run",
      h("div", "working", h("span", "spinner"), this.title, this.spent, stop),
      this.lines,
      h("p", "hint", "It goes on if you leave this page. Stop keeps what the reviewers have found so far."),
    );
  }

  show({ lines, stopping, usage, startedMs, reportedMs }: ReviewRun): void {
    const last = lines.findLast(({ stage }) => stage);
    this.title.textContent = stopping ? "Stopping" : "Reviewing";
    this.spent.textContent = `${Math.round((reportedMs - startedMs) / 1000)} s${usage.calls > 0 ? ` · ${costOf(usage)}` : ""}`;
    fill(
      this.lines,
      lines.map((line) => lineView(line, line === last)),
    );
  }
}

function outcomeOf({ error }: ReviewRun): HTMLElement {
  if (!error)
    return note("info", "There is nothing to review, since nothing has changed. You can choose something else above.");
  if (error.kind === "cancelled") return note("info", "It was stopped before any reviewer had answered.");
  return note("error", withCode(`${sentence(error.message)} ${error.hint}`));
}

export class Runs {
  readonly element: HTMLElement = h("div", "stack runs");
  private readonly cards = new Map<string, RunCard>();
  private readonly outcome = h("div", { role: "status" });
  private readonly signal: AbortSignal;
  private readonly onReview: () => Promise<void>;
  /** The request that starts a run is dropped once the run is listed, since a browser has few connections. */
  private starting: { id: string; request: AbortController } | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;
  private isOffline = false;

  constructor(signal: AbortSignal, onReview: () => Promise<void>) {
    this.signal = signal;
    this.onReview = onReview;
    this.element.append(this.outcome);
  }

  async start(body: ReviewRequest): Promise<void> {
    if (this.starting) return;
    const starting = { id: randomId(), request: new AbortController() };
    this.starting = starting;
    fill(this.outcome);
    this.refreshSoon();
    try {
      this.end(await api.beginRun(starting.id, body, { signal: starting.request.signal, onProgress: () => {} }), true);
    } catch (error) {
      if (!failedWith(error, "aborted")) fill(this.outcome, errorNote(error));
    }
    this.starting = null;
  }

  async refresh(): Promise<void> {
    const { runs } = await api.runs();
    if (this.signal.aborted) return;
    if (this.isOffline) fill(this.outcome);
    this.isOffline = false;
    for (const run of runs) {
      if (run.ended) this.end(run, this.cards.has(run.id) || run.id === this.starting?.id);
      else this.show(run);
    }
    for (const id of this.cards.keys()) {
      if (runs.some((run) => run.id === id)) continue;
      this.drop(id);
      await this.onReview();
    }
    if (this.cards.size > 0 || this.starting) this.refreshSoon();
  }

  private refreshSoon(): void {
    clearTimeout(this.timer);
    if (this.signal.aborted) return;
    const failed = (error: unknown): void => {
      if (!this.isOffline) fill(this.outcome, errorNote(error));
      this.isOffline = true;
      this.refreshSoon();
    };
    this.timer = setTimeout(() => this.refresh().catch(failed), POLL_MS);
  }

  private show(run: ReviewRun): void {
    if (run.id === this.starting?.id) this.starting.request.abort();
    const card = this.cards.get(run.id) ?? new RunCard(run.id);
    if (!this.cards.has(run.id)) this.element.append(card.element);
    this.cards.set(run.id, card);
    card.show(run);
  }

  private drop(id: string): void {
    this.cards.get(id)?.element.remove();
    this.cards.delete(id);
  }

  /** How a run ended is told once, and then the server forgets it. */
  private end(run: ReviewRun, wasWatched: boolean): void {
    if (this.signal.aborted) return;
    this.drop(run.id);
    api.endRun(run.id).catch(() => null);
    if (!run.reviewId) fill(this.outcome, outcomeOf(run));
    else if (wasWatched) location.hash = href("reviews", run.reviewId);
  }
}
