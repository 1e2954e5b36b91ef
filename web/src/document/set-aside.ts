// The words that lost a conflict. Files lists them, so they can be had back after the editor's undo is gone.
import type { Stored } from "../shell/storage.ts";

const MOST_KEPT = 30;

export interface SetAside {
  path: string;
  words: string;
  time: number;
}

/** Newest first. */
export function wordsSetAside(stored: Stored): SetAside[] {
  return stored.get<SetAside[]>("set-aside", []);
}

export function setAside(stored: Stored, path: string, losers: string[]): void {
  const fresh = losers.filter((words) => words.trim()).map((words) => ({ path, words, time: Date.now() }));
  stored.set("set-aside", [...fresh, ...wordsSetAside(stored).slice(0, MOST_KEPT)]);
}
