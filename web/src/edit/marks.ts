// Shows in the editor which lines a mark opens or locks, and which words suggestions are for.
import { type Extension, type Range as Placed, StateEffect, StateField } from "@codemirror/state";
import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";
import type { Range } from "../api/types.ts";
import { wordDecorations } from "./inline-changes.ts";

export interface ShownMark extends Range {
  directive: string;
  reason: string;
  id?: string;
  /** What would take the place of suggested words. */
  preview?: string;
}

type Layers = Record<"locks" | "plan" | "suggestion", ShownMark[]>;

const setLayer = StateEffect.define<Partial<Layers>>();

/** By the first word of the directive. */
export const DIRECTIVE_LABELS: Record<string, string> = {
  MODIFY: "Modify",
  REWRITE: "Rewrite",
  ADD: "Add below",
  DELETE: "Delete",
  KEEP: "Keep",
};

export function verbOf(directive: string): string {
  return directive.split(" ")[0] ?? "";
}

const layersField = StateField.define<Layers>({
  create: () => ({ locks: [], plan: [], suggestion: [] }),
  update(before, { changes, effects }) {
    const moved = (marks: ShownMark[]): ShownMark[] =>
      marks.map((mark) => ({ ...mark, from: changes.mapPos(mark.from, 1), to: changes.mapPos(mark.to, -1) }));
    const layers = changes.empty
      ? before
      : { locks: moved(before.locks), plan: moved(before.plan), suggestion: moved(before.suggestion) };
    const update = effects.find((effect) => effect.is(setLayer));
    return update ? { ...layers, ...update.value } : layers;
  },
});

function lineDecorations(view: EditorView, mark: ShownMark): Placed<Decoration>[] {
  const { doc } = view.state;
  const verb = verbOf(mark.directive);
  const label = { "data-mark": DIRECTIVE_LABELS[verb] ?? verb, title: mark.reason };
  const decorations: Placed<Decoration>[] = [];
  for (let at = Math.max(mark.from, view.viewport.from); at <= Math.min(mark.to, view.viewport.to); ) {
    const line = doc.lineAt(at);
    const attributes = line.from <= mark.from ? label : {};
    decorations.push(Decoration.line({ class: `marked ${verb.toLowerCase()}`, attributes }).range(line.from));
    at = line.to + 1;
  }
  return decorations;
}

function decorate(view: EditorView): DecorationSet {
  const { locks, plan, suggestion } = view.state.field(layersField);
  const words = suggestion.filter(({ from, to }) => from < to);
  return Decoration.set(
    [
      ...[...plan, ...locks].flatMap((mark) => lineDecorations(view, mark)),
      ...words.flatMap(({ from, to, preview: insert }) =>
        insert ? wordDecorations([{ from, to, insert }]) : Decoration.mark({ class: "suggested" }).range(from, to),
      ),
    ],
    true,
  );
}

export const markLayers: Extension = [layersField, EditorView.decorations.of(decorate)];

export function marksOf(view: EditorView, layer: keyof Layers): ShownMark[] {
  return view.state.field(layersField)[layer];
}

export function previewWording(view: EditorView, preview: string): void {
  showMarks(view, { suggestion: marksOf(view, "suggestion").map((mark) => ({ ...mark, preview })) });
}

export function showMarks(view: EditorView, layers: Partial<Layers>): void {
  const shown = view.state.field(layersField);
  if (JSON.stringify({ ...shown, ...layers }) !== JSON.stringify(shown))
    view.dispatch({ effects: setLayer.of(layers) });
}
