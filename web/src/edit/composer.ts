// The box for the next request. It says what the request will be confined to, and keeps its text through a reload.
import type { OpenFile } from "../document/open-file.ts";
import { preferences } from "../shell/storage.ts";
import { iconButton } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { lineRange } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { selectedWords } from "./selection.ts";
import type { Question } from "./thread.ts";

export class Composer {
  readonly element: HTMLElement;
  readonly input: HTMLTextAreaElement = h("textarea", { rows: "1", "aria-label": "Request" });
  private readonly scope = h("div", "scope");
  private readonly open: OpenFile;

  /** `send` says whether the request went. */
  constructor(open: OpenFile, send: (question: Question) => Promise<boolean>) {
    this.open = open;
    const marks = h("input", { type: "checkbox", checked: preferences.get("show-marks", false) });
    const form = h(
      "form",
      "composer",
      this.scope,
      this.input,
      h(
        "label",
        { class: "choice hint", title: "See where it may change before anything is made" },
        marks,
        "Show where first",
      ),
      h("button", { class: "button primary square", "aria-label": "Send" }, icon("send")),
    );
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      const message = this.input.value.trim();
      const question = { message, selection: selectedWords(open.view.state), showMarks: marks.checked };
      if (message && (await send(question))) this.write("");
    });
    marks.addEventListener("change", () => preferences.set("show-marks", marks.checked));
    this.input.addEventListener("input", () => this.keep());
    this.input.addEventListener("keydown", (event) => {
      if (event.key === "Escape") open.view.focus();
      if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
      event.preventDefault();
      form.requestSubmit();
    });
    open.onUpdate(({ state, startState }) => {
      if (!state.selection.main.empty || !startState.selection.main.empty) this.showScope();
    });
    this.input.value = open.stored.get(`request:${open.file.path}`, "");
    this.element = form;
  }

  write(text: string): void {
    this.input.value = text;
    this.keep();
  }

  private keep(): void {
    this.open.stored.set(`request:${this.open.file.path}`, this.input.value || null);
  }

  private showScope(): void {
    const { view } = this.open;
    const words = selectedWords(view.state);
    const drop = (): void => {
      view.dispatch({ selection: { anchor: view.state.selection.main.head } });
      this.input.focus();
    };
    const lineOf = (position: number): number => view.state.doc.lineAt(position).number;
    fill(
      this.scope,
      words && [
        h("span", {}, `Only ${lineRange(lineOf(words.from), lineOf(words.to))}`),
        h("q", {}, view.state.sliceDoc(words.from, Math.min(words.to, words.from + 120))),
        iconButton("close", "Ask about the whole file", drop),
      ],
    );
  }
}
