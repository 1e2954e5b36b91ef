// Sends Gadfly's requests and reads its answers. For a long draft each is enough JSON to delay a keystroke.
import { ApiError, type Progress } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type { GadflyAnalyzeRequest } from "../api/types.ts";
import { type FlagChanges, type PackedFlags, packActions, placedAt, unpack } from "./packed.ts";

export type Question = Omit<GadflyAnalyzeRequest, "known"> & { known: PackedFlags };

/** Each ends the request before it. */
export interface ToWorker {
  turn: number;
  question: Question | null;
}

export type Report =
  { progress: Progress } | { changes: FlagChanges } | { failure: Pick<ApiError, "kind" | "message" | "hint"> };
export type FromWorker = Report & { turn: number };

let flight = new AbortController();

addEventListener("message", async ({ data: { turn, question } }: MessageEvent<ToWorker>) => {
  flight.abort();
  flight = new AbortController();
  if (!question) return;
  const report = (what: Report): void => postMessage({ turn, ...what });
  try {
    const known = unpack(question.known, (_id, json, from, to) => placedAt(JSON.parse(json), from, to));
    const watcher = { signal: flight.signal, onProgress: (progress: Progress) => report({ progress }) };
    report({ changes: packActions(await api.analyze({ ...question, known }, watcher), question.plainText) });
  } catch (error) {
    const { kind, message, hint } = error instanceof ApiError ? error : new ApiError("reply", String(error), "");
    report({ failure: { kind, message, hint } });
  }
});
