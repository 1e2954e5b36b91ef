import type { Text } from "@codemirror/state";

const WORD = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}][^\s\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}—]*/gu;

/** A text is a tree that shares its unchanged parts with the last one, so only changed parts are counted again. */
const counts = new WeakMap<Text, number>();

function countIn(text: Text): number {
  const count =
    counts.get(text) ??
    text.children?.reduce((sum, child) => sum + countIn(child), 0) ??
    text.toString().match(WORD)?.length ??
    0;
  counts.set(text, count);
  return count;
}

/** Without front matter. */
export function wordCount(text: Text): number {
  const frontMatter = /^(---|\+\+\+)\n(?=[\w#"[-].*[:=\]])[\s\S]*?\n\1(?:\n|$)/.exec(text.sliceString(0, 10_000))?.[0];
  return countIn(text) - (frontMatter?.match(WORD)?.length ?? 0);
}
