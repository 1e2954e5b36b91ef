import type { DiffLine, Hunk } from "../api/types.ts";
import { type Child, h } from "./dom.ts";

export interface NumberedLine extends DiffLine {
  old: number | null;
  new: number | null;
}

export const SIGNS = { context: "", added: "+", removed: "−" } as const;

export function numbered(hunk: Hunk): NumberedLine[] {
  let { oldStart, newStart } = hunk;
  return hunk.lines.map((line) => ({
    ...line,
    old: line.kind === "added" ? null : oldStart++,
    new: line.kind === "removed" ? null : newStart++,
  }));
}

function withChangedWords({ text, kind, words = [] }: DiffLine): Child[] {
  const pieces: Child[] = [];
  let shown = 0;
  for (const { from, to } of words) {
    pieces.push(text.slice(shown, from), h(kind === "added" ? "ins" : "del", {}, text.slice(from, to)));
    shown = to;
  }
  return [pieces, text.slice(shown)];
}

export function diffLine(line: NumberedLine): HTMLElement {
  return h(
    "div",
    `diff-line ${line.kind}`,
    h("span", "number", String(line.new ?? line.old)),
    h("span", "sign", SIGNS[line.kind]),
    h("span", "text", withChangedWords(line)),
  );
}
