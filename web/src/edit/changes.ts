// A turn's changes: their buttons in the text, and their list in the panel.
import type { ThreadTurn, TurnChange } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import { actions, button } from "../ui/buttons.ts";
import { diffLine, numbered } from "../ui/diff.ts";
import { type Child, h } from "../ui/dom.ts";
import { counted, sentence } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { titleOf } from "../ui/proposal.ts";
import { carried, type InlineChange, inlineChanges, showChanges } from "./inline-changes.ts";
import type { Thread } from "./thread.ts";

interface Shown extends InlineChange {
  turnId: string;
  index: number;
}

function isOpen({ fate, outdated }: TurnChange): boolean {
  return fate === "open" && !outdated;
}

function statusOf({ fate, undone, takenBack, outdated, heldBack }: TurnChange): string {
  if (fate === "accepted") return undone || takenBack ? "Undone" : "Accepted";
  if (fate === "open") return outdated ? "Out of date" : heldBack && "Held back";
  return fate === "rejected" ? "Rejected" : "Refined below";
}

export class Changes {
  private readonly open: OpenFile;
  private readonly thread: Thread;

  constructor(open: OpenFile, thread: Thread) {
    this.open = open;
    this.thread = thread;
  }

  /** From the top down. */
  private get shown(): Shown[] {
    const all = this.open.view.state.field(inlineChanges) as Shown[];
    return all.toSorted((a, b) => (a.lines[0]?.from ?? 0) - (b.lines[0]?.from ?? 0));
  }

  draw(): void {
    const { since, turns } = this.thread;
    if (!since) return;
    const all = turns.flatMap((turn) =>
      turn.changes.flatMap(({ lines, heldBack }, index) => {
        const controls = (): Child => [
          this.controls(turn.id, index, heldBack),
          lines.length > 1 && h("span", "hint", `One change, in ${lines.length} places`),
        ];
        const key = [turn.id, index, heldBack].join();
        const change: Shown = { key, turnId: turn.id, index, heldBack: heldBack !== "", lines, controls };
        return (lines.length > 0 && carried(change, since)) || [];
      }),
    );
    if (all.length + this.shown.length > 0) this.open.view.dispatch({ effects: showChanges.of(all) });
  }

  revealFirst(): void {
    const first = this.shown.find(({ heldBack }) => !heldBack) ?? this.shown[0];
    if (first?.lines[0]) this.open.reveal(first.lines[0], "nearest");
  }

  /** To the change after the cursor, or before it. */
  step(direction: 1 | -1): boolean {
    const { head } = this.open.view.state.selection.main;
    const ordered = direction > 0 ? this.shown : this.shown.toReversed();
    const next = ordered.find(({ lines }) => ((lines[0]?.from ?? 0) - head) * direction > 0) ?? ordered[0];
    this.goTo(next);
    return next !== undefined;
  }

  /** One that is held back is never accepted by a key. */
  decideAtCursor(fate: "accepted" | "rejected"): Promise<void> | null {
    const { head } = this.open.view.state.selection.main;
    const here = this.shown.find(({ lines }) => lines.some(({ from, to }) => from <= head && head <= to));
    return here ? this.decide(here.turnId, [here.index], fate) : null;
  }

  /** The panel's list. `again` asks the turn's request once more. */
  list(turn: ThreadTurn, again: Child): HTMLElement {
    const indexes = (test: (change: TurnChange) => boolean): number[] =>
      turn.changes.flatMap((change, index) => (test(change) ? [index] : []));
    const open = indexes(isOpen);
    const allowed = indexes((change) => isOpen(change) && !change.heldBack);
    const some = allowed.length < open.length ? `Accept ${counted(allowed.length, "change")}` : "Accept all";
    const isStale = turn.changes.some(({ fate, outdated }) => fate === "open" && outdated);
    return h(
      "div",
      { class: "changes", role: "group", "aria-label": "Changes" },
      h(
        "ul",
        {},
        turn.changes.map((change, index) => this.row(turn, change, index)),
      ),
      actions(
        allowed.length > 0 && button(some, () => this.decide(turn.id, allowed, "accepted"), "primary small"),
        open.length > 0 && button("Reject all", () => this.decide(turn.id, open, "rejected"), "small"),
        isStale && again,
      ),
    );
  }

  private goTo(change: Shown | undefined): void {
    const lines = change?.lines[0];
    if (!lines) return;
    this.open.view.dispatch({ selection: { anchor: lines.from } });
    this.open.reveal(lines);
    this.open.view.focus();
  }

  private async decide(
    turnId: string,
    indexes: number[],
    fate: "accepted" | "rejected" | "open",
    waive = false,
  ): Promise<void> {
    const { view } = this.open;
    view.dispatch({ selection: { anchor: view.state.selection.main.head } });
    // The button is about to go. On a phone, the focus would bring up the keyboard.
    if (matchMedia("(hover: hover)").matches) view.focus();
    await this.thread.decide(turnId, indexes, fate, waive);
  }

  private controls(turnId: string, index: number, heldBack: string): Child {
    const accept = () => this.decide(turnId, [index], "accepted", heldBack !== "");
    return [
      heldBack && h("span", "reason", h("strong", {}, "Held back. "), sentence(heldBack)),
      button([icon("check"), heldBack ? "Accept anyway" : "Accept"], accept, "small accept"),
      button([icon("close"), "Reject"], () => this.decide(turnId, [index], "rejected"), "small reject"),
    ];
  }

  private row({ id, changes }: ThreadTurn, change: TurnChange, index: number): HTMLElement {
    const { section, removed, added, elsewhere, changeId, undone, takenBack, heldBack } = change;
    const place = elsewhere ? titleOf(elsewhere, this.open.file.path) : (section.split(" > ").at(-1) ?? "");
    const summary = [
      place && h("span", { class: "place", title: section }, place),
      h(
        "span",
        "words",
        removed && (removed === added ? "Moved:" : h("del", {}, removed)),
        added && h("ins", {}, added),
        !removed && !added && "Spacing",
      ),
    ];
    const goTo = (): void => this.goTo(this.shown.find((it) => it.turnId === id && it.index === index));
    const together = changes.filter((it) => changeId && it.changeId === changeId && !it.takenBack);
    const verb = (undone ? "Redo" : "Undo") + (together.length > 1 ? " all" : "");
    const restore = () => this.decide(id, [index], "open");
    return h(
      "li",
      `${isOpen(change) ? "open" : "settled"} ${heldBack && "held"}`,
      change.lines.length > 0 ? button(summary, goTo, "plain summary") : h("span", "summary", summary),
      h("span", "status", change.fate === "accepted" && !undone && !takenBack && icon("check"), statusOf(change)),
      together[0] === change && button(verb, () => this.thread.revert(changeId, undone), "plain small"),
      change.fate === "rejected" && !change.outdated && button("Restore", restore, "plain small"),
      elsewhere && [
        elsewhere.hunks.map((hunk) => h("div", "diff brief", numbered(hunk).map(diffLine))),
        h("div", "change-controls", this.controls(id, index, heldBack)),
      ],
    );
  }
}
