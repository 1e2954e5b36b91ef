// Shows hard-wrapped paragraphs as flowing ones. The file keeps its line breaks.
import { type Extension, type Range, StateField, type Text, Transaction } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView, WidgetType } from "@codemirror/view";

const SHORTEST_WRAPPED = 58;
const LONGEST_WRAPPED = 130;
const FENCE = /^\s*(```|~~~)/;
const NOT_PROSE = /^(\s*[#|<>\\]| {4}|\t)|( {2}|\\)$/;
const BEGINS_BLOCK = /^\s*([-*+]\s|\d+[.)]\s|[#|<>\\:]|```|~~~|[-=]{3}|\[[^\]]*\]:|[\w-]+:\s|$)/;

class Space extends WidgetType {
  toDOM(): HTMLElement {
    const space = document.createElement("span");
    space.textContent = " ";
    return space;
  }

  override ignoreEvent(): boolean {
    return false;
  }
}

const space = Decoration.replace({ widget: new Space() });

/** A break was put there by wrapping if the next word would have made the line long. */
function wrapsIn(text: Text): DecorationSet {
  const wraps: Range<Decoration>[] = [];
  let last = "";
  let end = -1;
  let inCode = false;
  for (const line of text.iterLines()) {
    const [, indent = "", word = ""] = /^(\s*)(\S*)/.exec(line) ?? [];
    const isFull = last.length + word.length >= SHORTEST_WRAPPED && last.length <= LONGEST_WRAPPED && /\S/.test(last);
    if (isFull && !inCode && !NOT_PROSE.test(last) && !BEGINS_BLOCK.test(line))
      wraps.push(space.range(end, end + 1 + indent.length));
    if (FENCE.test(line)) inCode = !inCode;
    last = line;
    end += line.length + 1;
  }
  return Decoration.set(wraps);
}

export const reflow: Extension = StateField.define<DecorationSet>({
  create: ({ doc }) => wrapsIn(doc),
  update(before, change) {
    if (!change.docChanged) return before;
    if (change.annotation(Transaction.remote) || change.isUserEvent("input.paste") || change.isUserEvent("undo"))
      return wrapsIn(change.newDoc);
    if (before.size === 0) return before;
    let wraps = before.map(change.changes);
    // A break beside a new one is the writer's own.
    const filter = (from: number, to: number): boolean =>
      /^[^\n]\n[ \t]*[^\n]$/.test(change.newDoc.sliceString(from - 1, to + 1));
    change.changes.iterChangedRanges((_from, _to, filterFrom, filterTo) => {
      wraps = wraps.update({ filter, filterFrom, filterTo });
    });
    return wraps;
  },
  provide: (field) => [
    EditorView.decorations.from(field),
    EditorView.atomicRanges.of((view) => view.state.field(field)),
  ],
});
