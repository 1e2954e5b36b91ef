import { nameOf } from "./paths.ts";

function folded(text: string): string {
  return text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
}

function hasInOrder(text: string, letters: string): boolean {
  let at = -1;
  return [...letters].every((letter) => {
    at = text.indexOf(letter, at + 1);
    return at >= 0;
  });
}

/** Lower is better. */
function distance(path: string, word: string): number {
  const name = nameOf(path);
  if (name === word || name.startsWith(`${word}.`)) return -1;
  if (name.startsWith(word)) return 0;
  if (name.includes(word)) return 1;
  if (path.includes(word)) return 2;
  return hasInOrder(name, word) ? 4 : Number.POSITIVE_INFINITY;
}

/** Gives the paths that have every word of a query, best first. Ties keep their order. */
export function searchIn(paths: string[]): (query: string) => string[] {
  const entries = paths.map((path) => ({ path, plain: folded(path) }));
  return (query) => {
    const words = folded(query).split(/\s+/).filter(Boolean);
    return entries
      .map(({ path, plain }) => ({ path, score: words.reduce((sum, word) => sum + distance(plain, word), 0) }))
      .filter(({ score }) => Number.isFinite(score))
      .sort((a, b) => a.score - b.score)
      .map(({ path }) => path);
  };
}
