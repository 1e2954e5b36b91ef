// Every flag of the draft, beside it, with the key to their colours.
import type { EditorView } from "@codemirror/view";
import type { GadflyAnnotation } from "../api/types.ts";
import { iconButton } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { goToFlag } from "./card.ts";
import { flagsOf } from "./flags.ts";

const MEANINGS: Record<GadflyAnnotation["category"], string> = {
  clarity: "hard to follow",
  structure: "out of place",
  evidence: "needs support",
  tone: "may put readers off",
  logic: "does not follow",
};

export class FlagList {
  readonly element: HTMLElement = h("aside", { class: "flag-list", "aria-label": "Flags", hidden: true });
  private readonly view: EditorView;
  private readonly key = h("ul", "colour-key");
  private readonly rows = h("ul");
  private shown = "";

  constructor(view: EditorView) {
    this.view = view;
    const head = h(
      "div",
      "dialog-head",
      h("h2", {}, "Flags"),
      iconButton("close", "Close the list", () => this.toggle()),
    );
    this.element.append(head, this.key, this.rows);
  }

  toggle(): void {
    this.element.hidden = !this.element.hidden;
    this.refresh();
    (this.element.hidden ? this.view : (this.rows.querySelector("button") ?? this.view)).focus();
  }

  refresh(): void {
    if (this.element.hidden) return;
    const flags = flagsOf(this.view.state);
    const shown = JSON.stringify(flags.map(({ id, category, question }) => [id, category, question]));
    if (shown === this.shown) return;
    this.shown = shown;
    const meaning = ([category, words]: [string, string]): HTMLElement => {
      const count = flags.filter((flag) => flag.category === category).length;
      return h(
        "li",
        {},
        h("span", `flag ${category}`, category),
        h("span", "hint", words),
        h("span", "hint", String(count)),
      );
    };
    fill(this.key, Object.entries(MEANINGS).map(meaning));
    fill(this.rows, flags.length > 0 ? flags.map((flag) => this.row(flag)) : h("li", "hint", "Nothing is flagged."));
  }

  private row({ id, category, anchor, rule, question }: GadflyAnnotation): HTMLElement {
    const words = h("span", "stack tight", h("q", "gist", anchor.quote), h("span", "hint", rule || question));
    const entry = h(
      "button",
      { type: "button", class: "entry" },
      h("span", { class: `dot ${category}`, title: category }),
      words,
    );
    entry.addEventListener("click", () => {
      // On a narrow screen the list covers the text.
      if (getComputedStyle(this.element).position === "absolute") this.toggle();
      const flag = flagsOf(this.view.state).find((other) => other.id === id);
      if (flag) goToFlag(this.view, flag);
    });
    return h("li", {}, entry);
  }
}
