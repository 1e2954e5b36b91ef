// Words that were changed both here and on disk: where they are, both versions, and the choice between them.
import { isolateHistory } from "@codemirror/commands";
import { type ChangeSet, StateEffect, StateField, type Text, Transaction } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Range } from "../api/types.ts";
import type { Stored } from "../shell/storage.ts";
import { actions, button } from "../ui/buttons.ts";
import { type Child, h } from "../ui/dom.ts";
import { toast } from "../ui/notes.ts";
import { both, type Conflict, type FileSync } from "./file-sync.ts";
import { setAside, undoButton } from "./set-aside.ts";

const CONTEXT = 36;

type Choice = "mine" | "theirs" | "both";

export interface Unsaved {
  readonly view: EditorView;
  readonly sync: FileSync;
  readonly stored: Stored;
  reveal(range: Range): void;
}

export const markConflicts = StateEffect.define<Range[]>();

export const conflictMarks: StateField<DecorationSet> = StateField.define({
  create: () => Decoration.none,
  update(marks, { changes, effects }) {
    const ranges = effects.find((effect) => effect.is(markConflicts))?.value;
    const mark = ({ from, to }: Range) => Decoration.mark({ class: "in-conflict", inclusive: true }).range(from, to);
    return ranges ? Decoration.set(ranges.filter(({ from, to }) => from < to).map(mark)) : marks.map(changes);
  },
  provide: (field) => EditorView.decorations.from(field),
});

/** The editor gets the side that loses, and then the other as a step of its history, so Ctrl Z swaps them. */
function choose({ view, sync, stored }: Unsaved, conflicts: Conflict[], choice: Choice): void {
  const sides = conflicts.map(({ from, to, theirs }) => ({ from, to, theirs, mine: view.state.sliceDoc(from, to) }));
  /** In code, each version gets a whole line. */
  const together = (from: number, to: number, mine: string, theirs: string): string => {
    const { doc } = view.state;
    const [before, after] = [doc.sliceString(doc.lineAt(from).from, from), doc.sliceString(to, doc.lineAt(to).to)];
    return sync.file.prose || mine.endsWith("\n") ? both(mine, theirs) : `${mine}${after}\n${before}${theirs}`;
  };
  const changes: ChangeSet = view.state.changes(
    sides.map(({ from, to, theirs, mine }) => ({
      from,
      to,
      insert: choice === "both" ? together(from, to, mine, theirs) : theirs,
    })),
  );
  const back = changes.invert(view.state.doc);
  sync.settle(conflicts);
  if (choice === "mine") view.dispatch({ changes, annotations: Transaction.addToHistory.of(false) });
  view.dispatch({ changes: choice === "mine" ? back : changes, annotations: isolateHistory.of("full") });
  if (choice === "both") return;
  const losers = sides.map(({ mine, theirs }) => (choice === "mine" ? theirs : mine));
  setAside(stored, sync.file.path, losers);
  toast(choice === "mine" ? "Kept yours." : "Took the one on disk.", undoButton(view, "Use the other"));
}

function version(label: string, text: Text, { from, to }: Range, words: string): HTMLElement {
  const before = text.sliceString(Math.max(text.lineAt(from).from, from - CONTEXT), from);
  const after = text.sliceString(to, Math.min(text.lineAt(to).to, to + CONTEXT));
  const shown: Child = [
    before.length < CONTEXT ? before : before.replace(/^\S*/, "…"),
    words.trim() ? h("mark", {}, before ? words : words.trimStart()) : h("em", {}, words ? " (a gap) " : " (removed) "),
    after.length < CONTEXT ? after : after.replace(/\S*$/, "…"),
  ];
  return h("div", "version", h("span", "label", label), h("p", { tabindex: "0" }, shown));
}

/** For the first of them. A banner, not a dialog: a keystroke must never answer it by accident. */
export function conflictBanner(open: Unsaved): HTMLElement | null {
  const { view, sync } = open;
  const shown = sync.conflicts;
  const [first] = shown;
  if (!first) return null;
  const forAll = h("input", { type: "checkbox" });
  const settle = (choice: Choice) => async (): Promise<void> => {
    const seen = forAll.checked ? shown : [first];
    await sync.between(() => {
      const unchanged = sync.conflicts.filter(({ theirs }, index) => theirs === seen[index]?.theirs);
      if (sync.state.kind === "conflict" && unchanged.length > 0) choose(open, unchanged, choice);
    });
    view.focus();
    await sync.sync();
  };
  const { doc } = view.state;
  return h(
    "div",
    { class: "banner conflict", role: "alert" },
    h(
      "p",
      {},
      h("strong", {}, "The same words changed on disk."),
      shown.length > 1 ? ` This is the first of ${shown.length} places.` : "",
      " Everything else is merged and saved.",
    ),
    h(
      "div",
      "versions",
      version("Yours", doc, first, doc.sliceString(first.from, first.to)),
      version("On disk", doc, first, first.theirs),
    ),
    actions(
      button("Keep mine", settle("mine"), "small"),
      button("Use the one on disk", settle("theirs"), "small"),
      first.from < first.to && first.theirs !== "" && button("Keep both", settle("both"), "small"),
      button("Show in the text", () => open.reveal(sync.conflicts[0] ?? first), "plain small"),
      shown.length > 1 && h("label", "choice", forAll, `For all ${shown.length}`),
    ),
  );
}
