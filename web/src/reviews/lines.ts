// The lines of a reviewed file: those of its hunks, and those between them once its whole text is known.
import type { Hunk } from "../api/types.ts";
import { type Styled, syntaxStyles } from "../ui/code.ts";
import { type NumberedLine, numbered } from "../ui/diff.ts";

export interface Line extends NumberedLine {
  /** Outside the hunks. */
  between: boolean;
  colours: Styled[];
}

/** Each side is coloured as one text, so that a string or a comment of several lines comes out right. */
function colour(side: Line[], language: string): void {
  const styles = syntaxStyles(side.map(({ text }) => text).join("\n"), language);
  let start = 0;
  let next = 0;
  for (const line of side) {
    const end = start + line.text.length;
    line.colours = [];
    for (let range = styles[next]; range && range.from < end; range = styles[++next]) {
      line.colours.push({
        from: Math.max(0, range.from - start),
        to: Math.max(0, Math.min(range.to, end) - start),
        style: range.style,
      });
      if (range.to > end) break;
    }
    start = end + 1;
  }
}

export function linesOf(hunks: Hunk[], whole: string | null, language: string): Line[] {
  const texts = whole ? whole.replace(/\r?\n$/, "").split(/\r?\n/) : [];
  const lines: Line[] = [];
  const passed = { old: 0, new: 0 };
  const addUpTo = (last: number): void => {
    for (const text of texts.slice(passed.new, last)) {
      lines.push({ kind: "context", text, old: ++passed.old, new: ++passed.new, between: true, colours: [] });
    }
  };
  for (const hunk of hunks) {
    // A hunk that only removes names the line before it.
    addUpTo(hunk.lines.every(({ kind }) => kind === "removed") ? hunk.newStart : hunk.newStart - 1);
    for (const line of numbered(hunk)) {
      lines.push({ ...line, between: false, colours: [] });
      passed.old = line.old ?? passed.old;
      passed.new = line.new ?? passed.new;
    }
  }
  addUpTo(texts.length);
  for (const other of ["added", "removed"])
    colour(
      lines.filter(({ kind }) => kind !== other),
      language,
    );
  return lines;
}
