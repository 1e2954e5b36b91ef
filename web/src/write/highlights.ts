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

const SCREEN_MARGIN = 150;
const BOUNDS = ["startContainer", "startOffset", "endContainer", "endOffset"] as const;

function highlightNamed(name: string): Highlight {
  const highlight = CSS.highlights.get(name) ?? new Highlight();
  if (!CSS.highlights.has(name)) CSS.highlights.set(name, highlight);
  return highlight;
}

/** The browser paints over the text as it stands, so an answer costs no layout and no word is drawn anew. */
class Painter implements PluginValue {
  private readonly view: EditorView;
  private painted = new Map<string, { name: string; range: StaticRange }>();
  private stale = false;
  private scrollTop = 0;

  constructor(view: EditorView) {
    this.view = view;
  }

  update({ docChanged, heightChanged, state, startState }: ViewUpdate): void {
    this.stale ||= docChanged || heightChanged || state.field(flagField) !== startState.field(flagField, false);
    // The editor's elements are not up to date yet.
    if (this.stale) queueMicrotask(() => this.stale && this.paint());
  }

  docViewUpdate(): void {
    this.paint();
  }

  scrolled(): void {
    this.scrollTop = this.view.scrollDOM.scrollTop;
    this.paint();
  }

  destroy(): void {
    this.stale = false;
    CSS.highlights.clear();
  }

  /** The browser paints every highlight again at each key, so those out of sight are left out. */
  private isOnScreen({ anchor }: GadflyAnnotation): boolean {
    const { view, scrollTop } = this;
    return (
      view.lineBlockAt(anchor.to).bottom > scrollTop - SCREEN_MARGIN &&
      view.lineBlockAt(anchor.from).top < scrollTop + innerHeight
    );
  }

  private paint(): void {
    this.stale = false;
    const before = this.painted;
    this.painted = new Map();
    for (const flag of flagsInView(this.view).filter((flag) => this.isOnScreen(flag))) {
      const name = `flag-${flag.category}`;
      const bounds = boundsOf(this.view, flag);
      const old = before.get(flag.id);
      const stands = old?.name === name && BOUNDS.every((key) => old.range[key] === bounds[key]);
      if (stands) before.delete(flag.id);
      const range = stands ? old.range : new StaticRange(bounds);
      if (!stands) highlightNamed(name).add(range);
      this.painted.set(flag.id, { name, range });
    }
    for (const { name, range } of before.values()) CSS.highlights.get(name)?.delete(range);
  }
}

const painter = ViewPlugin.fromClass(Painter, {
  eventObservers: {
    scroll() {
      this.scrolled();
    },
  },
});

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
  return "highlights" in CSS ? painter : marks;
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
