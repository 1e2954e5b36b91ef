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

/** `ranges` as they lie after a change, together with what it touched. */
export function withChange(ranges: Range[], change: ChangeDesc): Range[] {
  const all = ranges.map(({ from, to }) => ({ from: change.mapPos(from, -1), to: change.mapPos(to, 1) }));
  change.iterChangedRanges((_fromBefore, _toBefore, from, to) => all.push({ from, to }));
  return joined(all);
}
