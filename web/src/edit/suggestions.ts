// Other wordings for the selected words. One lands only on those very words, however much is typed meanwhile.
import { type EditorState, type Extension, Prec } from "@codemirror/state";
import { keymap, showTooltip, type Tooltip } from "@codemirror/view";
import { failedWith } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type { Range, Suggestion } from "../api/types.ts";
import type { Tracker } from "../document/tracker.ts";
import { button, MOD_KEY } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { costOf } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { errorNote, note } from "../ui/notes.ts";
import { working } from "../ui/working.ts";
import { showMarks } from "./marks.ts";
import type { Desk } from "./turn.ts";

const LONGEST_SELECTION = 600;

/** Less the white space at its ends. */
function selectedWords(state: EditorState): Range | null {
  const { from, to } = state.selection.main;
  const text = to - from <= LONGEST_SELECTION ? state.sliceDoc(from, to) : "";
  return text.trim() && !state.readOnly
    ? { from: to - text.trimStart().length, to: from + text.trimEnd().length }
    : null;
}

export function offerOnSelection(suggest: (words: Range) => void): Extension {
  const run = ({ state }: { state: EditorState }): boolean => {
    const words = selectedWords(state);
    if (words) suggest(words);
    return words !== null;
  };
  const create: Tooltip["create"] = (view) => ({
    dom: h(
      "div",
      "offer",
      button(["Suggest", h("kbd", {}, `${MOD_KEY} .`)], () => run(view), "plain small"),
    ),
    offset: { x: 0, y: 6 },
  });
  return [
    showTooltip.compute(["selection"], (state) => {
      const words = selectedWords(state);
      return words && { pos: words.from, above: true, create };
    }),
    Prec.high(keymap.of([{ key: "Mod-.", run }])),
  ];
}

export class Suggestions {
  readonly element: HTMLElement;
  private readonly body = h("div", "turn-body");
  private readonly desk: Desk;
  private readonly words: Range;
  private readonly quote: string;
  private readonly typed: Tracker;

  constructor(desk: Desk, words: Range) {
    this.desk = desk;
    this.words = words;
    this.typed = desk.open.track();
    this.quote = this.typed.start.sliceString(words.from, words.to);
    this.element = h("article", "turn", h("p", "request", "Suggestions for ", h("q", {}, this.quote)), this.body);
  }

  async run(signal: AbortSignal): Promise<void> {
    const { view, file } = this.desk.open;
    view.dispatch({ selection: { anchor: this.words.to } });
    showMarks(view, { suggestion: [{ ...this.words, directive: "", reason: "" }] });
    signal.addEventListener("abort", () => this.body.querySelector(".suggestions") && this.finish("Left as it was."));
    const body = {
      path: file.path,
      text: this.typed.start.toString(),
      highlightedText: this.quote,
      preferIndex: this.words.from,
    };
    try {
      const { suggestions, usage } = await working({ parent: this.body, label: "Thinking…", signal }, (watcher) =>
        api.suggest(body, watcher),
      );
      this.element.append(h("p", "cost", costOf([usage])));
      const keep = button("Keep my words", () => this.finish("Left as it was."), "plain small");
      this.body.append(
        h(
          "div",
          "suggestions",
          suggestions.map((suggestion) => this.choice(suggestion)),
          keep,
        ),
      );
    } catch (error) {
      this.finish(failedWith(error, "aborted") ? "Stopped." : errorNote(error), !signal.aborted);
    }
    this.desk.present(this.body);
  }

  private choice({ text, category, explanation }: Suggestion): HTMLElement {
    const label = [h("span", "wording", text), h("span", "hint", [category, explanation].filter(Boolean).join(" · "))];
    return button(label, () => this.apply(text), "suggestion");
  }

  private apply(insert: string): void {
    const { view } = this.desk.open;
    const { from, to } = this.typed.map(this.words);
    if (view.state.sliceDoc(from, to) !== this.quote) {
      this.finish(note("warning", "Those words have changed since, so nothing was replaced."));
      return;
    }
    const changes = view.state.changes({ from, to, insert });
    view.dispatch({ changes, selection: { anchor: changes.mapPos(to, 1) }, scrollIntoView: true });
    this.finish(h("p", "outcome", icon("check"), h("span", {}, "Replaced with ", h("q", {}, insert))));
    view.focus();
  }

  private finish(outcome: HTMLElement | string, unmark = true): void {
    this.typed.stop();
    if (unmark) showMarks(this.desk.open.view, { suggestion: [] });
    fill(this.body, typeof outcome === "string" ? h("p", "outcome", outcome) : outcome);
  }
}
