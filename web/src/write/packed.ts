// Flags in a form that is cheap to pass between threads: a few long values, not hundreds of objects.
import type { GadflyAction, GadflyAnnotation, Range } from "../api/types.ts";

export interface PackedFlags {
  /** Each flag's id and then its annotation as JSON, end to end. */
  text: string;
  /** For each flag: from, to, and where its id and its JSON end in `text`. */
  numbers: Uint32Array;
}

export interface FlagChanges {
  /** The ids of the flags that are cleared or replaced, one to a line. */
  gone: string;
  /** In the order of the text. */
  added: PackedFlags;
}

export interface FlagRecord extends Range {
  id: string;
  json: string;
}

export function pack(flags: FlagRecord[]): PackedFlags {
  let text = "";
  const numbers = new Uint32Array(4 * flags.length);
  for (const [index, { from, to, id, json }] of flags.entries()) {
    numbers.set([from, to, text.length + id.length, text.length + id.length + json.length], 4 * index);
    text += id + json;
  }
  return { text, numbers };
}

export function unpack<T>(
  { text, numbers }: PackedFlags,
  make: (id: string, json: string, from: number, to: number) => T,
): T[] {
  const flags: T[] = [];
  for (let at = 0; at < numbers.length; at += 4) {
    const id = text.slice(numbers[at - 1] ?? 0, numbers[at + 2]);
    flags.push(make(id, text.slice(numbers[at + 2], numbers[at + 3]), numbers[at] ?? 0, numbers[at + 1] ?? 0));
  }
  return flags;
}

export function placedAt(annotation: GadflyAnnotation, from: number, to: number): GadflyAnnotation {
  return { ...annotation, anchor: { ...annotation.anchor, from, to } };
}

/** Leaves out an annotation whose quote is not at its place in `text`. */
export function packActions(actions: GadflyAction[], text: string): FlagChanges {
  const gone = actions.map((action) => (action.type === "clear" ? action.annotationId : action.annotation.id));
  const added = actions
    .flatMap((action) => (action.type === "clear" ? [] : [action.annotation]))
    .filter(({ anchor: { from, to, quote } }) => from < to && to <= text.length && text.slice(from, to) === quote)
    .map((annotation) => ({ ...annotation.anchor, id: annotation.id, json: JSON.stringify(annotation) }))
    .sort((a, b) => a.from - b.from);
  return { gone: gone.join("\n"), added: pack(added) };
}
