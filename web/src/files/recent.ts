import type { Stored } from "../shell/storage.ts";

const MOST_RECENT = 6;

export interface Visit {
  path: string;
  page: "write" | "edit";
}

/** Newest first. */
export function recentVisits(stored: Stored): Visit[] {
  return stored.get<Visit[]>("recent", []);
}

export function recordVisit(stored: Stored, visit: Visit): void {
  const others = recentVisits(stored).filter(({ path }) => path !== visit.path);
  stored.set("recent", [visit, ...others].slice(0, MOST_RECENT));
}

let wanted: { path: string; line: number } | null = null;

export function openNextAt(path: string, line: number): void {
  wanted = { path, line };
}

/** Once, the line that a search found in this file. */
export function takeWantedLine(path: string): number | undefined {
  const line = wanted?.path === path ? wanted.line : undefined;
  wanted = null;
  return line;
}
