// The requests so far, and the box for the next one.
import type { Status, ThreadTurn } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import { maySend } from "../shell/hosted.ts";
import type { PageContext } from "../shell/page.ts";
import { actions, button } from "../ui/buttons.ts";
import { type Child, h } from "../ui/dom.ts";
import { sentence, spent } from "../ui/format.ts";
import { markdown } from "../ui/markdown.ts";
import { emptyState, note, toast, withCode } from "../ui/notes.ts";
import { Changes } from "./changes.ts";
import { Composer } from "./composer.ts";
import { directivesOffer } from "./directives.ts";
import { marksOf, showMarks } from "./marks.ts";
import { PlanCard } from "./plan-card.ts";
import { selectedWords } from "./selection.ts";
import { type Question, Thread } from "./thread.ts";
import { wordingsList } from "./wordings.ts";

const LONGEST_REWORDED = 2000;
const POSITIONS = new Set(["from", "to", "selection"]);

function welcome({ critic, modelHint }: Status): HTMLElement {
  const literal = `No model is set, so only literal requests work, such as \`replace "old" with "new"\`. ${modelHint}`;
  return emptyState(
    "What should change?",
    h("p", {}, "Changes appear in the text, and nothing is written until you accept them."),
    h("p", {}, "Select some text first, and only that may change."),
    !critic.usesModel && note("info", withCode(literal)),
  );
}

function requestView({ message, quote, forWordings }: ThreadTurn): HTMLElement {
  const words = message || (forWordings ? "Suggest other wordings" : "Carry out the typed directives");
  return h("div", "request", quote && h("q", {}, quote), h("p", {}, words));
}

export class Conversation {
  readonly element: HTMLElement;
  readonly thread: Thread;
  readonly changes: Changes;
  readonly composer: Composer;
  readonly clear: HTMLElement;
  private readonly log = h("div", { class: "log", role: "log", tabindex: "0", "aria-label": "Turns" });
  private readonly empty: HTMLElement;
  private readonly open: OpenFile;
  private readonly context: PageContext;
  private drawn = new Map<string, HTMLElement>();

  constructor(open: OpenFile, context: PageContext) {
    this.open = open;
    this.context = context;
    this.empty = welcome(context.status);
    this.thread = new Thread(open);
    this.thread.onChange = (isNew) => context.signal.aborted || this.render(isNew);
    this.changes = new Changes(open, this.thread);
    this.composer = new Composer(open, (question) => this.send(question));
    this.clear = button(
      "Clear",
      () => this.thread.clear().then(() => this.composer.input.focus()),
      "plain small clear",
    );
    const directives = directivesOffer(open, () => this.send({ message: "", selection: null }));
    const parts = [this.log, directives, this.composer.element];
    this.element = h("section", { class: "conversation", "aria-label": "Conversation" }, parts);
    this.render(false);
  }

  suggest(): void {
    const selection = selectedWords(this.open.view.state);
    if (!selection) {
      toast("Select the words that you would like other wordings for.");
    } else if (selection.to - selection.from > LONGEST_REWORDED) {
      toast("Suggest is for a paragraph at most. For more, say what should change.");
      this.composer.input.focus();
    } else {
      this.open.view.dispatch({ selection: { anchor: selection.to } });
      void this.send({ message: "", selection, forWordings: true });
    }
  }

  private async send(question: Question, id?: string): Promise<boolean> {
    if (!(await maySend(this.context))) return false;
    void this.thread.ask(question, id);
    return true;
  }

  /** A turn that is as it was keeps its elements, and so the focus and what was chosen in it. */
  private render(isNew: boolean): void {
    const { turns, progress } = this.thread;
    const hadFocus = this.log.contains(document.activeElement);
    const before = this.drawn;
    const last = turns.at(-1);
    if (last?.stage !== "marks") showMarks(this.open.view, { plan: [] });
    const words = last?.forWordings && last.stage !== "done" && this.thread.selectionOf(last);
    const [marked] = marksOf(this.open.view, "suggestion");
    showMarks(this.open.view, { suggestion: words ? [{ directive: "", reason: "", ...marked, ...words }] : [] });
    this.drawn = new Map(
      turns.map((turn) => {
        const running = turn === last ? progress : null;
        const key = JSON.stringify([turn, running !== null], (name, value) => (POSITIONS.has(name) ? 0 : value));
        return [key, before.get(key) ?? this.turnView(turn, running)];
      }),
    );
    const wanted = turns.length > 0 ? [...this.drawn.values()] : [this.empty];
    const grew = wanted.length > before.size || (progress !== null && !this.log.contains(progress));
    for (const child of [...this.log.children]) if (!wanted.includes(child as HTMLElement)) child.remove();
    wanted.forEach((element, index) => {
      if (this.log.children[index] !== element) this.log.insertBefore(element, this.log.children[index] ?? null);
    });
    this.changes.draw();
    if (isNew || before.size === 0) this.changes.revealFirst();
    if (isNew || grew) this.log.scrollTop = (wanted.at(-1)?.offsetTop ?? 0) - 12;
    if (hadFocus && !this.log.contains(document.activeElement)) this.log.focus({ preventScroll: true });
    const isOpen = turns.some(({ changes }) => changes.some(({ lines }) => lines.length > 0));
    this.composer.input.placeholder = isOpen
      ? "Refine the changes, or ask for more"
      : "Ask for a change, or ask a question";
    this.clear.hidden = turns.length === 0 || isOpen;
  }

  private turnView(turn: ThreadTurn, progress: HTMLElement | null): HTMLElement {
    const { answer, questions, notices, spend } = turn;
    return h(
      "article",
      "turn",
      requestView(turn),
      progress ?? [
        answer && h("div", "answer", markdown(answer)),
        questions.length > 0 &&
          h(
            "ul",
            { class: "questions", "aria-label": "Questions" },
            questions.map((it) => h("li", {}, withCode(it))),
          ),
        [...new Set(notices)].map((notice) => note("info", withCode(sentence(notice)))),
        turn.unfinished.map((gap) => note("warning", h("strong", {}, "Not finished. "), withCode(sentence(gap)))),
        this.outcome(turn),
        spend.tokens > 0 && h("p", "cost", spent(spend)),
      ],
    );
  }

  private outcome(turn: ThreadTurn): Child {
    const { stage, setback, changes } = turn;
    const again = (label: string): HTMLElement => button(label, () => this.again(turn), "small");
    if (stage === "working") return h("p", "outcome", h("span", "spinner"), "No answer yet.", again("Ask again"));
    if (stage === "marks") return new PlanCard(turn, this.open, this.thread).element;
    if (stage === "wordings") return wordingsList(turn, this.open, this.thread);
    if (changes.length > 0) return this.changes.list(turn, again("Ask again"));
    if (!setback) return !turn.answer && turn.questions.length === 0 && h("p", "outcome", "Nothing was changed.");
    const { kind, message, hint, reply } = setback;
    return [
      kind === "cancelled" || kind === "aborted"
        ? h("p", "outcome", "Stopped before the answer came.")
        : note("error", withCode(`${sentence(message)} ${hint}`)),
      reply && h("details", {}, h("summary", "hint", "What the model said"), h("pre", { tabindex: "0" }, reply)),
      actions(
        again("Try again"),
        turn.message !== "" && button("Change the request", () => this.reword(turn), "plain small"),
      ),
    ];
  }

  private reword({ message }: ThreadTurn): void {
    this.composer.write(message);
    this.composer.input.focus();
  }

  /** It never goes out with a wider fence than it had. */
  private async again(shown: ThreadTurn): Promise<void> {
    const turn = this.thread.turns.find(({ id }) => id === shown.id) ?? shown;
    const { message, forWordings, quote } = turn;
    const selection = quote ? this.thread.selectionOf(turn) : null;
    if ((quote && !selection) || message.includes("[secret]")) {
      toast(quote && !selection ? "Select the text again, and then ask." : "Secrets are not kept, so put yours back.");
      return this.reword(turn);
    }
    await this.send({ message, forWordings, selection }, turn.changes.length === 0 ? turn.id : undefined);
  }
}
