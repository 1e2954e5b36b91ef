// Shows the flags on their words.
import type { Extension } from "@codemirror/state";
import { Decoration, EditorView, type PluginValue, ViewPlugin, type ViewUpdate } from "@codemirror/view";
import type { GadflyAnnotation } from "../api/types.ts";
import { flagField, flagsInView } from "./flags.ts";

function boundsOf(view: EditorView, { anchor }: GadflyAnnotation): StaticRangeInit {
  const start = view.domAtPos(anchor.from, 1);
  const end = view.domAtPos(anchor.to, -1);
  return { startContainer: start.node, startOffset: start.offset, endContainer: end.node, endOffset: end.offset };
}

/** The browser paints over the text as it stands, so an answer costs no layout and no word is drawn anew. */
class Painter implements PluginValue {
  private readonly view: EditorView;
  private readonly names = new Set<string>();
  private stale = false;

  constructor(view: EditorView) {
    this.view = view;
  }

  update({ docChanged, state, startState }: ViewUpdate): void {
    this.stale ||= docChanged || state.field(flagField) !== startState.field(flagField, false);
    // The editor's elements are not up to date yet.
    if (this.stale) queueMicrotask(() => this.stale && this.paint());
  }

  docViewUpdate(): void {
    this.paint();
  }

  destroy(): void {
    this.clear();
  }

  private clear(): void {
    this.stale = false;
    for (const name of this.names) CSS.highlights.delete(name);
    this.names.clear();
  }

  private paint(): void {
    this.clear();
    for (const [name, flags] of Map.groupBy(flagsInView(this.view), ({ category }) => `flag-${category}`)) {
      CSS.highlights.set(name, new Highlight(...flags.map((flag) => new StaticRange(boundsOf(this.view, flag)))));
      this.names.add(name);
    }
  }
}

/** For a browser that cannot paint over text. */
const marks = EditorView.decorations.of((view) =>
  Decoration.set(
    flagsInView(view).map(({ category, anchor }) =>
      Decoration.mark({ class: `flag ${category}` }).range(anchor.from, anchor.to),
    ),
    true,
  ),
);

export function flagHighlights(): Extension {
  return "highlights" in CSS ? ViewPlugin.fromClass(Painter) : marks;
}

/** The shortest flag whose words are under the pointer. */
export function flagAt(view: EditorView, { clientX: x, clientY: y }: MouseEvent): GadflyAnnotation | undefined {
  const isUnder = (flag: GadflyAnnotation): boolean => {
    const { startContainer, startOffset, endContainer, endOffset } = boundsOf(view, flag);
    const range = new Range();
    range.setStart(startContainer, startOffset);
    range.setEnd(endContainer, endOffset);
    return [...range.getClientRects()].some(
      (box) => box.left <= x && x <= box.right && box.top <= y && y <= box.bottom,
    );
  };
  const length = ({ anchor }: GadflyAnnotation): number => anchor.to - anchor.from;
  return flagsInView(view)
    .sort((a, b) => length(a) - length(b))
    .find(isUnder);
}
