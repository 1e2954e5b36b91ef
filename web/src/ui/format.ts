import type { Measure, SpendNote, Usage } from "../api/types.ts";

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { maximumFractionDigits: 2 });

export function counted(count: number, noun: string): string {
  return `${whole.format(count)} ${noun}${count === 1 ? "" : "s"}`;
}

export function listed(names: string[]): string {
  return new Intl.ListFormat("en").format(names);
}

/** The server's messages are lower-case clauses. One that starts with a file's name keeps its case. */
export function sentence(clause: string): string {
  const text = /^[a-z]+(?:[ ,:]|$)/.test(clause) ? clause.charAt(0).toUpperCase() + clause.slice(1) : clause;
  return /[.?!]$/.test(text) || !text ? text : `${text}.`;
}

export function dollars(amount: number): string {
  return `$${amount.toFixed(amount > 0 && amount < 0.1 ? 4 : 2)}`;
}

export function spent({ tokens, cost }: SpendNote): string {
  return `${counted(tokens, "token")} · ${cost === null ? "price unknown" : dollars(cost)}`;
}

export function costOf({ calls, inputTokens, outputTokens, cost, unpricedCalls }: Usage): string {
  if (calls === 0) return "No model was called";
  const rest = cost !== null && unpricedCalls > 0 ? `, and ${counted(unpricedCalls, "call")} of unknown price` : "";
  return spent({ tokens: inputTokens + outputTokens, cost }) + rest;
}

export function lineRange(first: number, last: number): string {
  return last > first ? `lines ${first}–${last}` : `line ${first}`;
}

export function timeAgo(time: string, now: number = Date.now()): string {
  const minutes = Math.floor((now - Date.parse(time)) / 60_000);
  if (minutes < 1) return "just now";
  if (minutes < 60) return `${minutes} min ago`;
  if (minutes < 24 * 60) return `${counted(Math.floor(minutes / 60), "hour")} ago`;
  return new Date(time).toLocaleDateString("en", { dateStyle: "medium" });
}

export function measured({ unit, value }: Measure): string {
  if (value === null) return "–";
  if (unit === "share") return `${whole.format(value * 100)}%`;
  if (unit === "dollars") return dollars(value);
  if (unit === "ms") return value < 1000 ? `${whole.format(value)} ms` : `${short.format(value / 1000)} s`;
  return short.format(value);
}
