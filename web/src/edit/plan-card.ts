// The marks of a plan, before anything is generated: accept, change or drop them.
import type { PlacedMark as Mark, MarkVerdict, Range, ThreadTurn } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import type { Tracker } from "../document/tracker.ts";
import { actions, button, iconButton } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { lineRange, sentence } from "../ui/format.ts";
import { DIRECTIVE_LABELS, showMarks, verbOf } from "./marks.ts";
import type { Thread } from "./thread.ts";

function isLock(mark: Mark): boolean {
  return mark.source !== "model" && verbOf(mark.directive) === "KEEP";
}

/** The user's own word, which the card shows but cannot change. */
function isFixed(mark: Mark): boolean {
  return mark.source === "typed" || isLock(mark);
}

export class PlanCard {
  readonly element: HTMLElement;
  private readonly list = h("ul", "mark-list");
  private readonly primary: HTMLElement;
  private readonly open: OpenFile;
  private readonly typed: Tracker;
  private marks: Mark[];
  private option: number | undefined;
  private changed = false;

  constructor(turn: ThreadTurn, open: OpenFile, thread: Thread) {
    this.open = open;
    this.typed = open.track();
    const readings = turn.readings.map(({ label, marks }) => {
      const placed = marks.map((mark) => ({
        ...mark,
        ...thread.place({ from: mark.from, to: Math.max(mark.from, mark.to - 1) }),
      }));
      return { label, marks: placed.toSorted((a, b) => Number(isLock(a)) - Number(isLock(b))) };
    });
    this.marks = readings[0]?.marks ?? [];
    const settle = (verdict: MarkVerdict | null): Promise<void> => {
      this.typed.stop();
      return verdict ? thread.goOn(turn, verdict) : thread.decide(turn.id, [], "rejected");
    };
    this.primary = button("Generate", () => settle(this.verdict()), "primary");
    const dropAll = (): Promise<void> => {
      this.change(this.marks.filter(isFixed));
      return settle(this.verdict());
    };
    const confidence = turn.confidence !== null && h("span", "hint", `${Math.round(turn.confidence * 100)}% confident`);
    this.element = h(
      "div",
      { class: "card plan", role: "group", "aria-label": "Marks" },
      h("div", "card-head", h("strong", {}, "Where it may change"), confidence),
      readings.length > 1 && h("div", { role: "radiogroup", "aria-label": "Readings" }, this.options(readings)),
      this.list,
      actions(
        this.primary,
        button("Drop the marks", dropAll),
        button("Cancel", () => settle(null), "plain"),
      ),
    );
    this.render();
    const first = this.marks.find((mark) => !isLock(mark));
    if (first) open.reveal(this.rangeOf(first));
  }

  private rangeOf({ from, to }: Mark): Range {
    const { length } = this.typed.start;
    return this.typed.map({ from: Math.min(from, length), to: Math.min(to, length) });
  }

  private verdict(): MarkVerdict {
    // A mark that adds at the very end lies on the line after the last.
    const { start } = this.typed;
    const real = (line: number): number => Math.min(line, start.lineAt(Math.max(0, start.length - 1)).number);
    const marks = this.marks
      .filter(({ source }) => source !== "typed" && source !== "lock")
      .map(({ directive, startLine, endLine, reason }) => ({
        directive,
        block: `${real(startLine)}-${real(endLine)}`,
        reason,
      }));
    return { ...(this.option !== undefined && { option: this.option }), ...(this.changed && { marks }) };
  }

  private options(readings: ThreadTurn["readings"]): HTMLElement[] {
    return readings.map(({ label, marks }, index) => {
      const radio = h("input", { type: "radio", name: "reading", checked: index === 0 });
      radio.addEventListener("change", () => {
        this.option = index;
        this.changed = false;
        this.marks = marks;
        this.render();
      });
      return h("label", "choice", radio, label);
    });
  }

  private change(marks: Mark[]): void {
    this.marks = marks;
    this.changed = true;
    this.render();
  }

  private row(mark: Mark, index: number): HTMLElement {
    const name = mark.target || lineRange(mark.startLine, mark.endLine);
    const fixed = isFixed(mark);
    const directive = h(
      "select",
      { "aria-label": `What to do with ${name}`, disabled: fixed },
      Object.entries(DIRECTIVE_LABELS).map(([value, label]) =>
        h("option", { value, selected: value === verbOf(mark.directive) }, label),
      ),
    );
    directive.addEventListener("change", () => {
      this.change(this.marks.with(index, { ...mark, source: "model", directive: directive.value }));
      this.list.querySelectorAll("select")[index]?.focus();
    });
    const remove = (): void => {
      this.change(this.marks.toSpliced(index, 1));
      this.primary.focus();
    };
    return h(
      "li",
      verbOf(mark.directive).toLowerCase(),
      directive,
      button(name, () => this.open.reveal(this.rangeOf(mark)), "plain small target"),
      !fixed && iconButton("close", `Drop the mark on ${name}`, remove),
      mark.reason && h("p", "hint", sentence(mark.reason)),
    );
  }

  private render(): void {
    fill(
      this.list,
      this.marks.map((mark, index) => this.row(mark, index)),
    );
    const plan = this.marks.map((mark) => ({ ...mark, ...this.rangeOf(mark) }));
    showMarks(this.open.view, { plan });
  }
}
