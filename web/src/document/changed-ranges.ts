import type { ChangeDesc } from "@codemirror/state";
import type { Range } from "../api/types.ts";

/** Sorted, with those that touch joined. */
export function joined(ranges: Range[]): Range[] {
  const result: Range[] = [];
  for (const { from, to } of ranges.toSorted((a, b) => a.from - b.from)) {
    const last = result.at(-1);
    if (last && from <= last.to) last.to = Math.max(last.to, to);
    else result.push({ from, to });
  }
  return result;
}

export function without(ranges: Range[], holes: Range[]): Range[] {
  const cut = (rest: Range[], hole: Range): Range[] =>
    rest
      .flatMap(({ from, to }) => [
        { from, to: Math.min(to, hole.from) },
        { from: Math.max(from, hole.to), to },
      ])
      .filter(({ from, to }) => from < to);
  return holes.reduce(cut, ranges);
}

export function moved(ranges: Range[], change: ChangeDesc): Range[] {
  return ranges.map(({ from, to }) => ({ from: change.mapPos(from, -1), to: change.mapPos(to, 1) }));
}

/** `ranges` as they lie after a change, together with what it touched. */
export function withChange(ranges: Range[], change: ChangeDesc): Range[] {
  const all = moved(ranges, change);
  change.iterChangedRanges((_fromBefore, _toBefore, from, to) => all.push({ from, to }));
  return joined(all);
}
