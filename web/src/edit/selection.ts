// The selection is the fence of a request, and the subject of Suggest.
import { type EditorState, type Extension, Prec, StateEffect, StateField } from "@codemirror/state";
import { Decoration, EditorView, keymap, showTooltip, type Tooltip } from "@codemirror/view";
import type { Range } from "../api/types.ts";
import { button, MOD_KEY } from "../ui/buttons.ts";
import { h } from "../ui/dom.ts";
import { inlineChanges } from "./inline-changes.ts";

/** Less the white space at its ends. */
export function selectedWords(state: EditorState): Range | null {
  let { from, to } = state.selection.main;
  while (from < to && !state.sliceDoc(from, from + 1).trim()) from += 1;
  while (from < to && !state.sliceDoc(to - 1, to).trim()) to -= 1;
  return from < to && !state.readOnly ? { from, to } : null;
}

const setFocus = StateEffect.define<boolean>();

const focused = StateField.define<boolean>({
  create: () => false,
  update: (was, { effects }) => effects.find((effect) => effect.is(setFocus))?.value ?? was,
});

export function selectionTools(ask: () => void, suggest: () => void): Extension {
  const create: Tooltip["create"] = () => {
    const tool = (label: string, key: string, run: () => void): HTMLElement =>
      button([label, h("kbd", {}, `${MOD_KEY} ${key}`)], run, "plain small");
    const dom = h("div", "offer", tool("Ask", "Enter", ask), tool("Suggest", ".", suggest));
    dom.addEventListener("mousedown", (event) => event.preventDefault());
    return { dom, offset: { x: 0, y: 6 } };
  };
  const handled = (run: () => void) => (): boolean => {
    run();
    return true;
  };
  return [
    focused,
    EditorView.focusChangeEffect.of((_state, has) => setFocus.of(has)),
    showTooltip.compute(["selection", focused], (state) => {
      const words = state.field(focused) && selectedWords(state);
      return words ? { pos: words.from, above: true, create } : null;
    }),
    // The browser shows a selection only where the focus is. Over changes, it would hide their colours.
    EditorView.decorations.compute(["selection", focused, inlineChanges], (state) => {
      const words = !state.field(focused) && state.field(inlineChanges).length === 0 && selectedWords(state);
      return Decoration.set(words ? Decoration.mark({ class: "fenced" }).range(words.from, words.to) : []);
    }),
    Prec.high(
      keymap.of([
        { key: "Mod-Enter", run: handled(ask) },
        { key: "Mod-.", run: handled(suggest) },
      ]),
    ),
  ];
}
