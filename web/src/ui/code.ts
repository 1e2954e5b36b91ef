// Text with syntax colours and other marks, outside an editor.
import { highlightTree } from "@lezer/highlight";
import type { Range } from "../api/types.ts";
import { highlighter } from "../document/highlighter.ts";
import { languageNamed } from "../document/languages.ts";
import { type Child, h } from "./dom.ts";

const LONGEST_COLOURED = 100_000;

export interface Styled extends Range {
  style: string;
}

/** `language` is the server's name for it. None if that is unknown. */
export function syntaxStyles(text: string, language: string): Styled[] {
  const styles: Styled[] = [];
  const tree = text.length <= LONGEST_COLOURED && languageNamed(language)?.parser.parse(text);
  if (tree) highlightTree(tree, highlighter, (from, to, style) => styles.push({ from, to, style }));
  return styles;
}

/** Each layer is sorted, and its ranges do not overlap. Those of different layers may. */
export function styled(text: string, ...layers: Styled[][]): Child[] {
  const edges = layers.flat().flatMap(({ from, to }) => [from, to]);
  const cuts = [...new Set([0, ...edges, text.length])].sort((a, b) => a - b);
  const cursors = layers.map((ranges) => ({ ranges, next: 0 }));
  return cuts.slice(0, -1).map((from, index) => {
    const styles = cursors.flatMap((cursor) => {
      while ((cursor.ranges[cursor.next]?.to ?? Number.POSITIVE_INFINITY) <= from) cursor.next += 1;
      const range = cursor.ranges[cursor.next];
      return range && range.from <= from ? [range.style] : [];
    });
    const piece = text.slice(from, cuts[index + 1]);
    return styles.length > 0 ? h("span", styles.join(" "), piece) : piece;
  });
}
