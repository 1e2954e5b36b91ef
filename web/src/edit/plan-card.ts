// The marks of a plan, before anything is generated: accept, change or drop them.
import type { Mark, MarkVerdict, Plan } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import type { Tracker } from "../document/tracker.ts";
import { actions, button, iconButton } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { lineRange, sentence } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { DIRECTIVE_LABELS, showMarks, verbOf } from "./marks.ts";

function isLock(mark: Mark): boolean {
  return mark.source !== "model" && verbOf(mark.directive) === "KEEP";
}

/** The user's own word, which the card shows but cannot change. */
function isFixed(mark: Mark): boolean {
  return mark.source === "typed" || isLock(mark);
}

/** Whether the plan has anything for the user to settle. */
export function hasChoices(plan: Plan): boolean {
  return plan.options.length > 0 || !plan.marks.every(isFixed);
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

  /** `typed` began at the text that the plan was made for. `settle` gets null if the user cancels. */
  constructor(plan: Plan, open: OpenFile, typed: Tracker, settle: (verdict: MarkVerdict | null) => void) {
    this.open = open;
    this.typed = typed;
    this.marks = plan.marks.toSorted((a, b) => Number(isLock(a)) - Number(isLock(b)));
    this.primary = button("Generate", () => settle(this.verdict()), "primary");
    const dropAll = (): void => {
      this.change(this.marks.filter(isFixed));
      settle(this.verdict());
    };
    const confidence = plan.confidence !== null && h("span", "hint", `${Math.round(plan.confidence * 100)}% confident`);
    this.element = h(
      "div",
      { class: "card plan", role: "group", "aria-label": "Marks" },
      h("div", "card-head", h("strong", {}, "Where it may change"), confidence),
      plan.options.length > 0 && h("div", { role: "radiogroup", "aria-label": "Readings" }, this.options(plan)),
      this.list,
      button([icon("plus"), "Mark the selected lines"], () => this.markSelection(), "plain small"),
      actions(
        this.primary,
        button("Drop the marks", dropAll),
        button("Cancel", () => settle(null), "plain"),
      ),
    );
    this.render();
    const first = this.marks.find((mark) => !isLock(mark));
    if (first) open.reveal(typed.mapLines(first.startLine, first.endLine));
  }

  private verdict(): MarkVerdict {
    // A mark that adds at the very end lies on the line after the last.
    const { start } = this.typed;
    const real = (line: number): number => Math.min(line, start.lineAt(Math.max(0, start.length - 1)).number);
    const marks = this.marks
      .filter(({ source }) => source !== "typed")
      .map(({ directive, startLine, endLine, reason }) => ({
        directive,
        block: `${real(startLine)}-${real(endLine)}`,
        reason,
      }));
    return { ...(this.option !== undefined && { option: this.option }), ...(this.changed && { marks }) };
  }

  private options(plan: Plan): HTMLElement[] {
    return plan.options.map(({ label, marks }, index) => {
      const radio = h("input", { type: "radio", name: plan.id, checked: index === 0 });
      radio.addEventListener("change", () => {
        this.option = index;
        this.changed = false;
        this.marks = [
          ...plan.marks.filter(({ source }) => source !== "model"),
          ...marks.filter(({ source }) => source === "model"),
        ];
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

  private markSelection(): void {
    const { from, to } = this.open.view.state.selection.main;
    const startLine = this.typed.lineAtStart(from);
    const endLine = this.typed.lineAtStart(Math.max(from, to - 1));
    const target = this.typed.start.line(startLine).text.trim();
    const place = { file: this.open.file.path, startLine, endLine, target };
    this.change([...this.marks, { directive: "MODIFY", source: "user", ...place, reason: "" }]);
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
      button(name, () => this.open.reveal(this.typed.mapLines(mark.startLine, mark.endLine)), "plain small target"),
      !fixed && iconButton("close", `Drop the mark on ${name}`, remove),
      mark.reason && h("p", "hint", sentence(mark.reason)),
    );
  }

  private render(): void {
    fill(
      this.list,
      this.marks.map((mark, index) => this.row(mark, index)),
    );
    const plan = this.marks.map((mark) => ({ ...mark, ...this.typed.mapLines(mark.startLine, mark.endLine) }));
    showMarks(this.open.view, { plan });
  }
}
