// The requests so far, and the box for the next one.
import type { Message, Range, Status } from "../api/types.ts";
import { maySend } from "../shell/hosted.ts";
import type { PageContext } from "../shell/page.ts";
import { h } from "../ui/dom.ts";
import { icon } from "../ui/icons.ts";
import { emptyState, note, withCode } from "../ui/notes.ts";
import { directivesOffer } from "./directives.ts";
import { Suggestions } from "./suggestions.ts";
import { type Desk, Turn } from "./turn.ts";

const REMEMBERED_MESSAGES = 20;

function welcome({ critic, modelHint }: Status): HTMLElement {
  return emptyState(
    "What should change?",
    h("p", {}, "You will see where it may change, then each change. Nothing is written until you apply it."),
    h("p", {}, "Select a few words for other ways to say them."),
    !critic.usesModel &&
      note(
        "info",
        withCode(`No model is set, so only literal requests work, such as \`replace "old" with "new"\`. ${modelHint}`),
      ),
  );
}

export class Conversation {
  readonly element: HTMLElement;
  readonly input: HTMLTextAreaElement = h("textarea", {
    rows: "1",
    placeholder: "Ask for a change, or ask a question",
    "aria-label": "Request",
  });
  private readonly log = h("div", { class: "log", role: "log", tabindex: "0", "aria-label": "Turns" });
  private readonly desk: Desk;
  private readonly messages: Message[] = [];
  private readonly context: PageContext;
  private readonly latest = { turn: new AbortController(), suggestions: new AbortController() };
  private lastTurn: Promise<unknown> = Promise.resolve();

  constructor(desk: Omit<Desk, "present">, context: PageContext) {
    this.desk = { ...desk, present: (element) => this.present(element) };
    this.context = context;
    this.log.append(welcome(context.status));
    const send = h("button", { class: "button primary square", "aria-label": "Send" }, icon("send"));
    const form = h("form", "composer", this.input, send);
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const message = this.input.value.trim();
      if (message && (await this.request(message))) this.input.value = "";
    });
    this.input.addEventListener("keydown", (event) => {
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    });
    const directives = directivesOffer(desk.open, () => this.request(""));
    this.element = h("section", { class: "conversation", "aria-label": "Conversation" }, this.log, directives, form);
  }

  async suggest(words: Range): Promise<void> {
    if (!(await maySend(this.context))) return;
    const signal = this.supersede("suggestions");
    const suggestions = new Suggestions(this.desk, words);
    this.add(suggestions.element);
    await suggestions.run(signal);
  }

  /** An empty one carries out the typed directives. Says whether it was sent. */
  private async request(message: string): Promise<boolean> {
    if (!(await maySend(this.context))) return false;
    const turn = new Turn(this.desk, message, this.supersede("turn"));
    this.add(turn.element);
    this.lastTurn = this.lastTurn.then(async () => {
      const reply = await turn.run(this.messages.slice(-REMEMBERED_MESSAGES));
      this.messages.push({ role: "user", content: turn.title }, { role: "assistant", content: reply });
    });
    return true;
  }

  /** A new one ends the last of its kind. */
  private supersede(kind: "turn" | "suggestions"): AbortSignal {
    this.latest[kind].abort();
    this.latest[kind] = new AbortController();
    return AbortSignal.any([this.context.signal, this.latest[kind].signal]);
  }

  private add(element: HTMLElement): void {
    this.log.querySelector(".empty")?.remove();
    this.log.append(element);
    this.log.scrollTop = this.log.scrollHeight;
  }

  private present(element: HTMLElement): void {
    this.log.scrollTop = this.log.scrollHeight;
    element.scrollIntoView({ block: "nearest" });
    if (document.activeElement !== document.body) return;
    // The first change comes before the button that writes, so that a second Enter applies nothing unseen.
    (element.querySelector<HTMLElement>("input, .primary") ?? this.input).focus({ preventScroll: true });
  }
}
