// Gadfly's flags. They follow the text as it is typed, and go when the words at either end change.
import {
  type ChangeDesc,
  type EditorState,
  RangeSet,
  RangeValue,
  StateEffect,
  StateField,
  type Text,
  type Transaction,
} from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { GadflyAnnotation, Range } from "../api/types.ts";
import { type FlagChanges, type PackedFlags, pack, placedAt, unpack } from "./packed.ts";

/** For the very text that was asked about. */
export const changeFlags = StateEffect.define<FlagChanges>();
export const dropFlags = StateEffect.define<(annotation: GadflyAnnotation) => boolean>();

const TWO_WORD_CHARACTERS = /^[\p{L}\p{N}\p{M}]{2}$/u;
const UNSPACED_SCRIPT = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Its wording is read only when needed: most flags of a long draft are never seen. */
class Flag extends RangeValue {
  // What is typed at its edges stays outside.
  override startSide = 1;
  override endSide = -1;
  readonly id: string;
  readonly json: string;
  private read: GadflyAnnotation | undefined;

  constructor(id: string, json: string) {
    super();
    this.id = id;
    this.json = json;
  }

  get annotation(): GadflyAnnotation {
    this.read ??= JSON.parse(this.json) as GadflyAnnotation;
    return this.read;
  }
}

type Flags = RangeSet<Flag>;

function isInsideWord(text: Text, position: number): boolean {
  const around = text.sliceString(position - 1, position + 1);
  return TWO_WORD_CHARACTERS.test(around) && !UNSPACED_SCRIPT.test(around);
}

function stands(text: Text, from: number, to: number, quote: string | undefined): boolean {
  return text.sliceString(from, to) === quote && !isInsideWord(text, from) && !isInsideWord(text, to);
}

function withoutAltered(flags: Flags, text: Text, filterFrom: number, filterTo: number): Flags {
  const filter = (from: number, to: number, flag: Flag): boolean =>
    stands(text, from, to, flag.annotation.anchor.quote);
  return flags.update({ filter, filterFrom, filterTo });
}

function afterTyping(flags: Flags, text: Text, changes: ChangeDesc): Flags {
  let kept = flags;
  changes.iterChangedRanges((_fromBefore, _toBefore, from, to) => {
    kept = withoutAltered(kept, text, from, to);
  });
  return kept;
}

function afterAnswer(flags: Flags, { gone, added }: FlagChanges): Flags {
  const ids = new Set(gone.split("\n"));
  const add = unpack(added, (id, json, from, to) => new Flag(id, json).range(from, to));
  return flags.update({ filter: (_from, _to, flag) => !ids.has(flag.id), add });
}

/** Where the other ends are, of the few flags that have one. */
const relatedField = StateField.define<Flags>({
  create: () => RangeSet.empty,
  update(before, change) {
    let ends = before.map(change.changes);
    for (const effect of change.effects) {
      if (!effect.is(changeFlags)) continue;
      const gone = new Set(effect.value.gone.split("\n"));
      const add = unpack(effect.value.added, (id, json) => new Flag(id, json)).flatMap((flag) => {
        const related = flag.json.includes('"related":') && flag.annotation.related;
        return related ? [flag.range(related.from, related.to)] : [];
      });
      ends = ends.update({ filter: (_from, _to, flag) => !gone.has(flag.id), add, sort: true });
    }
    return ends;
  },
});

function withoutAlteredEnds(flags: Flags, { startState, changes, newDoc }: Transaction): Flags {
  const altered = new Set<string>();
  changes.iterChangedRanges((changedFrom, changedTo) => {
    startState.field(relatedField, false)?.between(changedFrom, changedTo, (from, to, { id, annotation }) => {
      if (!stands(newDoc, changes.mapPos(from, 1), changes.mapPos(to, -1), annotation.related?.quote)) altered.add(id);
    });
  });
  return altered.size > 0 ? flags.update({ filter: (_from, _to, flag) => !altered.has(flag.id) }) : flags;
}

/** Where that flag's related words are now. */
export function relatedRange(state: EditorState, id: string): Range | undefined {
  for (const cursor = state.field(relatedField).iter(); cursor.value; cursor.next()) {
    if (cursor.value.id === id) return { from: cursor.from, to: cursor.to };
  }
  return undefined;
}

/** Drops the flags whose words were changed by an input method. */
export const endComposition = StateEffect.define<null>();

export const flagField: StateField<Flags> = StateField.define<Flags>({
  create: () => RangeSet.empty,
  update(before, change) {
    let flags = withoutAlteredEnds(before.map(change.changes), change);
    // Redrawing the words under an input method would break off its composition.
    if (change.docChanged && !change.isUserEvent("input.type.compose")) {
      flags = afterTyping(flags, change.newDoc, change.changes);
    }
    for (const effect of change.effects) {
      if (effect.is(changeFlags)) flags = afterAnswer(flags, effect.value);
      if (effect.is(endComposition)) flags = withoutAltered(flags, change.newDoc, 0, change.newDoc.length);
      if (effect.is(dropFlags)) flags = flags.update({ filter: (_from, _to, flag) => !effect.value(flag.annotation) });
    }
    return flags;
  },
  provide: () => [
    relatedField,
    EditorView.domEventObservers({
      compositionend: (_event, view) => {
        setTimeout(() => view.composing || view.dispatch({ effects: endComposition.of(null) }), 100);
      },
    }),
  ],
});

function mapFlags<T>(state: EditorState, convert: (flag: Flag, from: number, to: number) => T): T[] {
  const all: T[] = [];
  for (const cursor = state.field(flagField).iter(); cursor.value; cursor.next()) {
    all.push(convert(cursor.value, cursor.from, cursor.to));
  }
  return all;
}

/** In the order of the text, with their anchors where the words are now. */
export function flagsOf(state: EditorState): GadflyAnnotation[] {
  return mapFlags(state, (flag, from, to) => placedAt(flag.annotation, from, to));
}

/** Those in the part of the text that is drawn. */
export function flagsInView({ state, viewport }: EditorView): GadflyAnnotation[] {
  const shown: GadflyAnnotation[] = [];
  state.field(flagField).between(viewport.from, viewport.to, (from, to, { annotation }) => {
    shown.push(placedAt(annotation, Math.max(from, viewport.from), Math.min(to, viewport.to)));
  });
  return shown.filter(({ anchor }) => anchor.from < anchor.to);
}

export function packedFlagsOf(state: EditorState): PackedFlags {
  return pack(mapFlags(state, ({ id, json }, from, to) => ({ id, from, to, json })));
}
