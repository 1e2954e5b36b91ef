// Ctrl B and Ctrl I, in Markdown.
import { EditorSelection, type Extension, Prec, type StateCommand } from "@codemirror/state";
import { keymap } from "@codemirror/view";

/** Puts `stars` on each side of the selection or the word at the cursor, or takes them away. */
export function toggleStars(stars: "*" | "**"): StateCommand {
  return ({ state, dispatch }) => {
    if (state.readOnly) return false;
    const size = stars.length;
    const toggled = state.changeByRange((range) => {
      let { from, to } = (range.empty && state.wordAt(range.head)) || range;
      // A mark that touches white space on its inner side is no emphasis.
      while (from < to && /[\s*]/.test(state.sliceDoc(from, from + 1))) from += 1;
      while (from < to && /[\s*]/.test(state.sliceDoc(to - 1, to))) to -= 1;
      const before = /\**$/.exec(state.sliceDoc(Math.max(0, from - 3), from))?.[0].length ?? 0;
      const after = /^\**/.exec(state.sliceDoc(to, to + 3))?.[0].length ?? 0;
      const around = Math.min(before, after);
      const isOn = size === 1 ? around % 2 === 1 : around >= 2;
      // At the end of words that were just typed inside the marks, the key steps out of them.
      if (isOn && range.empty && from < to && range.head === to) return { range: EditorSelection.cursor(to + size) };
      const changes = isOn
        ? [
            { from: from - size, to: from },
            { from: to, to: to + size },
          ]
        : [
            { from, insert: stars },
            { from: to, insert: stars },
          ];
      if (range.empty && !isOn && after >= size && before === 0) return { range: EditorSelection.cursor(to + size) };
      const shift = isOn ? -size : size;
      return {
        changes,
        range: range.empty
          ? EditorSelection.cursor(range.head + shift)
          : EditorSelection.range(from + shift, to + shift),
      };
    });
    dispatch(state.update(toggled, { userEvent: "input", scrollIntoView: true }));
    return true;
  };
}

export const emphasisKeys: Extension = Prec.high(
  keymap.of([
    { key: "Mod-b", run: toggleStars("**") },
    { key: "Mod-i", run: toggleStars("*") },
  ]),
);
