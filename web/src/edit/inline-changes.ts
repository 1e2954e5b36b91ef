// Changes that wait, drawn in the text. They are only decorations: the editor holds the file, and saves none of them.

import type { Text } from "@codemirror/state";
import { type ChangeDesc, type Extension, type Range as Placed, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";
import type { ChangedLines, IncomingChange, Range, TextFile } from "../api/types.ts";
import { type Styled, styled, syntaxStyles } from "../ui/code.ts";
import { type Child, h } from "../ui/dom.ts";

export interface InlineChange {
  /** Differs whenever `controls` would. */
  key: string;
  heldBack: boolean;
  lines: ChangedLines[];
  controls: () => Child;
}

class Drawn extends WidgetType {
  private readonly key: string;
  private readonly draw: () => HTMLElement;

  constructor(key: string, draw: () => HTMLElement) {
    super();
    this.key = key;
    this.draw = draw;
  }

  override eq(other: Drawn): boolean {
    return other.key === this.key;
  }

  override toDOM(): HTMLElement {
    return this.draw();
  }
}

function isTouched({ from, to }: Range, changes: ChangeDesc): boolean {
  let touched = false;
  changes.iterChangedRanges((start, end) => {
    touched ||= end >= from && (start < to || start === from || to === changes.length);
  });
  return touched;
}

/** Where its lines are after `changes`. Null once one of them has been typed in. */
export function carried(change: InlineChange, changes: ChangeDesc): InlineChange | null {
  if (change.lines.some((lines) => isTouched(lines, changes))) return null;
  const lines = change.lines.map((before) => {
    const shift = changes.mapPos(before.from) - before.from;
    const moved = <T extends Range>(range: T): T => ({ ...range, from: range.from + shift, to: range.to + shift });
    return { ...moved(before), words: before.words.map(moved) };
  });
  return { ...change, lines };
}

/** In prose, words are struck and added where they stand, unless most of them change. */
function readsInPlace({ from, to, insert, words }: ChangedLines): boolean {
  const struck = words.reduce((sum, word) => sum + word.to - word.from, 0);
  const breaksLines = words.some(
    (word) => word.insert.includes("\n\n") || (word.from === to && /\n$/.test(word.insert)),
  );
  return from < to && insert !== "" && !breaksLines && (words.length === 1 || struck < (to - from) * 0.6);
}

/** Where the words that differ lie in the new lines. */
function addedWords({ from, words }: ChangedLines): Styled[] {
  let shift = -from;
  return words.map((word) => {
    const start = word.from + shift;
    shift += word.insert.length - (word.to - word.from);
    return { from: start, to: start + word.insert.length, style: "new-words" };
  });
}

export function wordDecorations(words: IncomingChange[], tone = ""): Placed<Decoration>[] {
  return words.flatMap(({ from, to, insert }) => {
    const widget = new Drawn(tone + insert, () => h("ins", `added-words ${tone}`, insert));
    return [
      ...(from < to ? [Decoration.mark({ tagName: "del", class: `struck-words ${tone}` }).range(from, to)] : []),
      ...(insert ? [Decoration.widget({ widget, side: 1 }).range(to)] : []),
    ];
  });
}

function decorate(doc: Text, file: TextFile, change: InlineChange, lines: ChangedLines): Placed<Decoration>[] {
  const { from, to, insert, words } = lines;
  const tone = change.heldBack ? "held" : "";
  const inPlace = file.prose && readsInPlace(lines);
  const hasBothSides = from < to && insert !== "" && !file.prose;
  const placed = inPlace ? wordDecorations(words, tone) : [];
  for (let at = from; at < to; at = doc.lineAt(at).to + 1) {
    placed.push(Decoration.line({ class: `changing ${inPlace ? "" : "removed"} ${tone}` }).range(doc.lineAt(at).from));
  }
  for (const word of hasBothSides ? words.filter((it) => it.from < it.to) : []) {
    placed.push(Decoration.mark({ class: "old-words" }).range(word.from, word.to));
  }
  const draw = (): HTMLElement => {
    const text = insert.replace(/\n$/, "");
    const layers = [syntaxStyles(text, file.language), hasBothSides ? addedWords(lines) : []];
    const added = !inPlace && insert !== "" && h("ins", "added-lines", styled(text, ...layers), "\n");
    return h(
      "div",
      `change-widget ${tone} ${insert ? "" : "deletion"}`,
      added,
      h("div", "change-controls", change.controls()),
    );
  };
  const widget = new Drawn(change.key + inPlace + insert, draw);
  const isAbove = from === to && doc.lineAt(from).from === from;
  const place = isAbove ? from : doc.lineAt(Math.max(from, to - 1)).to;
  return [...placed, Decoration.widget({ widget, block: true, side: isAbove ? -1 : 1 }).range(place)];
}

export const showChanges = StateEffect.define<InlineChange[]>();

export const inlineChanges: StateField<InlineChange[]> = StateField.define({
  create: (): InlineChange[] => [],
  update(shown, { changes, effects }) {
    const fresh = effects.find((effect) => effect.is(showChanges))?.value;
    return fresh ?? (changes.empty || shown.length === 0 ? shown : shown.flatMap((it) => carried(it, changes) ?? []));
  },
});

export function changesInText(file: TextFile): Extension {
  const decorations = EditorView.decorations.compute([inlineChanges], (state): DecorationSet => {
    const all = state.field(inlineChanges);
    return Decoration.set(
      all.flatMap((it) => it.lines.flatMap((lines) => decorate(state.doc, file, it, lines))),
      true,
    );
  });
  return [inlineChanges, decorations];
}
