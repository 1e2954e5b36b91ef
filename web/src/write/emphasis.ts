// Ctrl B and Ctrl I, in Markdown.
import { markdownLanguage } from "@codemirror/lang-markdown";
import {
  type ChangeSpec,
  EditorSelection,
  type EditorState,
  type Extension,
  Prec,
  type SelectionRange,
  type StateCommand,
} from "@codemirror/state";
import { keymap } from "@codemirror/view";
import type { Range } from "../api/types.ts";

const LINE_MARKUP = /^(?:\s|>|#{1,6}\s|[-*+]\s(?:\[[ xX]\]\s)?|\d+[.)]\s)*/;
const LONGEST_EMPHASIS = 2000;

/** The stretches of this emphasis that a range touches, with their marks. */
function emphasisAt(state: EditorState, { from, to }: Range, size: number): Range[] {
  const start = state.doc.lineAt(Math.max(0, from - LONGEST_EMPHASIS)).from;
  const found: Range[] = [];
  markdownLanguage.parser.parse(state.sliceDoc(start, to + LONGEST_EMPHASIS)).iterate({
    enter(node) {
      const touches = start + node.from < to && from < start + node.to;
      if (touches && node.name === (size === 2 ? "StrongEmphasis" : "Emphasis"))
        found.push({ from: start + node.from, to: start + node.to });
    },
  });
  return found;
}

/** Each line's part of a range, after its markers and without white space at the ends, which would void the marks. */
function wordsIn(state: EditorState, range: Range): Range[] {
  const parts: Range[] = [];
  for (let number = state.doc.lineAt(range.from).number; number <= state.doc.lineAt(range.to).number; number++) {
    const line = state.doc.line(number);
    const from = Math.max(range.from, line.from + (LINE_MARKUP.exec(line.text)?.[0].length ?? 0));
    const text = state.sliceDoc(from, Math.max(from, Math.min(range.to, line.to)));
    if (text.trim())
      parts.push({ from: from + text.length - text.trimStart().length, to: from + text.trimEnd().length });
  }
  return parts;
}

function toggled(
  state: EditorState,
  range: SelectionRange,
  stars: string,
): { changes?: ChangeSpec; range: SelectionRange } {
  const size = stars.length;
  const present = emphasisAt(state, range, size);
  // After typing inside the marks, the key steps out of them.
  if (range.empty && present.some(({ to }) => to - size === range.head))
    return { range: EditorSelection.cursor(range.head + size) };
  const parts = wordsIn(state, (range.empty && state.wordAt(range.head)) || range);
  if (present.length + parts.length === 0) {
    const { head } = range;
    return state.sliceDoc(head - size, head + size) === stars + stars
      ? { changes: { from: head - size, to: head + size }, range: EditorSelection.cursor(head - size) }
      : { changes: { from: head, insert: stars + stars }, range: EditorSelection.cursor(head + size) };
  }
  const lifted = present.map(({ from, to }) => [
    { from, to: from + size },
    { from: to - size, to },
  ]);
  const set = parts.map(({ from, to }) => [
    { from, insert: stars },
    { from: to, insert: stars },
  ]);
  const changes = state.changes(present.length > 0 ? lifted : set);
  if (!range.empty)
    return { changes, range: EditorSelection.range(changes.mapPos(range.from, 1), changes.mapPos(range.to, -1)) };
  return { changes, range: EditorSelection.cursor(changes.mapPos(range.head, range.head === parts[0]?.from ? 1 : -1)) };
}

/** Lifts the emphasis that the selection touches, or else sets it, on the selection or the word at the cursor. */
function toggleStars(stars: "*" | "**"): StateCommand {
  return ({ state, dispatch }) => {
    if (state.readOnly) return false;
    dispatch(
      state.update(
        state.changeByRange((range) => toggled(state, range, stars)),
        { userEvent: "input", scrollIntoView: true },
      ),
    );
    return true;
  };
}

export const emphasisKeys: Extension = Prec.high(
  keymap.of([
    { key: "Mod-b", run: toggleStars("**") },
    { key: "Mod-i", run: toggleStars("*") },
  ]),
);
