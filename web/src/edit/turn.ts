// One request, from its plan to its changes.
import { failedWith } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type { MarkVerdict, Message, Plan, Proposal, Usage } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import type { Tracker } from "../document/tracker.ts";
import { button } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { costOf, counted } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { errorNote, withCode } from "../ui/notes.ts";
import { showProposal } from "../ui/proposal.ts";
import { working } from "../ui/working.ts";
import type { History } from "./history.ts";
import { showMarks } from "./marks.ts";
import type { Outline } from "./outline.ts";
import { hasChoices, PlanCard } from "./plan-card.ts";

export interface Desk {
  open: OpenFile;
  outline: Outline;
  history: History;
  /** Scrolls to something that needs the user, and gives it the focus unless they are typing. */
  present: (element: HTMLElement) => void;
}

export class Turn {
  readonly element: HTMLElement;
  readonly title: string;
  private readonly body = h("div", "turn-body");
  private readonly cost = h("p", "cost");
  private readonly usages: Usage[] = [];
  private readonly desk: Desk;
  private readonly message: string;
  private readonly signal: AbortSignal;

  /** `signal` ends the turn wherever it is. */
  constructor(desk: Desk, message: string, signal: AbortSignal) {
    this.desk = desk;
    this.message = message;
    this.signal = signal;
    this.title = message || "Carry out the typed directives";
    this.element = h("article", "turn", h("p", "request", this.title), this.body, this.cost);
  }

  /** Gives what was said in reply, for the next turn to remember. */
  async run(messages: Message[]): Promise<string> {
    const { open } = this.desk;
    try {
      const { plan, typed } = await this.plan(messages);
      const verdict = await this.settleMarks(plan, typed).finally(typed.stop);
      if (plan.questions.length > 0) return this.showQuestions(plan.questions);
      return verdict ? await this.generate(plan, verdict) : this.outcome("Cancelled. Nothing was written.");
    } catch (error) {
      if (failedWith(error, "aborted")) return this.outcome("Stopped. Nothing was written.");
      this.desk.present(this.body.appendChild(errorNote(error)));
      return "That failed, and nothing was written.";
    } finally {
      showMarks(open.view, { plan: [] });
    }
  }

  private spend(usage: Usage): void {
    this.usages.push(usage);
    this.cost.textContent = costOf(this.usages);
  }

  private outcome(text: string): string {
    this.desk.present(this.body.appendChild(h("p", "outcome", text)));
    return text;
  }

  private async plan(messages: Message[]): Promise<{ plan: Plan; typed: Tracker }> {
    const { open, outline } = this.desk;
    const keep = await outline.lockedIds();
    return open.onDisk(async () => {
      const typed = open.track();
      try {
        const plan = await working({ parent: this.body, label: "Finding the place…", signal: this.signal }, (watcher) =>
          api.plan({ path: open.file.path, message: this.message, keep, messages }, watcher),
        );
        this.spend(plan.usage);
        return { plan, typed };
      } catch (error) {
        typed.stop();
        throw error;
      }
    });
  }

  private showQuestions(questions: string[]): string {
    const items = questions.map((question) => h("li", {}, withCode(question)));
    this.desk.present(this.body.appendChild(h("ul", { class: "questions", "aria-label": "Questions" }, items)));
    return questions.join("\n");
  }

  /** Shows `element` until the user settles it, or the turn is ended. */
  private async waitFor<T>(show: (settle: (result: T) => void) => HTMLElement, ended: T): Promise<T> {
    if (this.signal.aborted) return ended;
    let element: HTMLElement | undefined;
    const result = await new Promise<T>((resolve) => {
      this.signal.addEventListener("abort", () => resolve(ended));
      element = this.body.appendChild(show(resolve));
      this.desk.present(element);
    });
    element?.remove();
    return result;
  }

  private async settleMarks(plan: Plan, typed: Tracker): Promise<MarkVerdict | null> {
    if (plan.questions.length > 0 || plan.type === "QUESTION" || !hasChoices(plan)) return {};
    return this.waitFor<MarkVerdict | null>(
      (settle) => new PlanCard(plan, this.desk.open, typed, settle).element,
      null,
    );
  }

  private async generate(plan: Plan, verdict: MarkVerdict): Promise<string> {
    const said = this.body.appendChild(h("p", "answer"));
    const work = {
      parent: this.body,
      label: "Working…",
      signal: this.signal,
      onText: (text: string) => said.append(text),
    };
    const { answer, proposal, usage } = await working(work, (watcher) => api.generate(plan.id, verdict, watcher));
    this.spend(usage);
    fill(said, withCode(answer));
    if (!proposal) this.desk.present(said);
    return proposal ? `${answer} ${await this.settleChanges(proposal)}`.trim() : answer;
  }

  private async settleChanges(proposal: Proposal): Promise<string> {
    if (proposal.changes.length === 0) return this.outcome("There was nothing to change.");
    const { open, history } = this.desk;
    const [changeId, count] = await this.waitFor<[string, number]>(
      (settle) => {
        const card = h("div", {
          class: `proposal ${open.file.prose ? "wordy" : ""}`,
          role: "group",
          "aria-label": "Changes",
        });
        showProposal(card, proposal, {
          path: open.file.path,
          around: (commit) => open.onDisk(commit),
          onSettled: (id, accepted) => settle([id, accepted]),
        });
        return card;
      },
      ["", 0],
    );
    if (!changeId) return this.outcome("Nothing was written.");
    const text = `Applied ${counted(count, "change")}.`;
    const line = h("p", "outcome");
    history.watch(changeId, (undone) => {
      const revert = (): Promise<void> => history.revert(changeId, undone).then(() => this.desk.present(line));
      fill(line, undone ? "Undone." : [icon("check"), text], button(undone ? "Redo" : "Undo", revert, "plain small"));
    });
    this.desk.present(this.body.appendChild(line));
    return text;
  }
}
