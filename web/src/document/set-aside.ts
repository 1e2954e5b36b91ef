// Words that lost to the other side of a merge. Files lists them, so they can be had back after the editor's undo is gone.
import { undo } from "@codemirror/commands";
import type { ChangeDesc, Text } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import type { Range } from "../api/types.ts";
import type { Stored } from "../shell/storage.ts";
import { button } from "../ui/buttons.ts";
import { toast } from "../ui/notes.ts";

const MOST_KEPT = 30;
/** The browser's room is shared with unsaved text, which matters more. */
const MOST_CHARACTERS = 500_000;

export interface SetAside {
  path: string;
  words: string;
  time: number;
}

/** Newest first. */
export function wordsSetAside(stored: Stored): SetAside[] {
  return stored.get<SetAside[]>("set-aside", []);
}

export function setAside(stored: Stored, path: string, losers: string[]): void {
  const fresh = losers.filter((words) => words.trim()).map((words) => ({ path, words, time: Date.now() }));
  let room = MOST_CHARACTERS;
  const fits = ({ words }: SetAside): boolean => {
    room -= words.length;
    return room >= 0;
  };
  stored.set("set-aside", [...fresh, ...wordsSetAside(stored).slice(0, MOST_KEPT)].filter(fits));
}

/** The texts that `changes` remove, where they take words of `ranges` with them. */
export function removedOf(ranges: Range[], changes: ChangeDesc, text: Text): string[] {
  const removed: string[] = [];
  changes.iterChangedRanges((start, end) => {
    const takesWords = ({ from, to }: Range): boolean =>
      from < end && start < to && text.sliceString(Math.max(from, start), Math.min(to, end)).trim() !== "";
    if (ranges.some(takesWords)) removed.push(text.sliceString(start, end));
  });
  return removed;
}

export function survivors(ranges: Range[], changes: ChangeDesc): Range[] {
  const moved = ranges.map(({ from, to }) => ({ from: changes.mapPos(from, 1), to: changes.mapPos(to, -1) }));
  return moved.filter(({ from, to }) => from < to);
}

/** Takes back what has just happened, while that is still the last thing. */
export function undoButton(view: EditorView, label: string): HTMLElement {
  const { doc } = view.state;
  return button(
    label,
    () => (view.state.doc === doc ? undo(view) : toast("Files lists the words that were set aside.")),
    "small",
  );
}
