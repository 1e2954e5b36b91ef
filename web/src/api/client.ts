// Requests, with every failure turned into an ApiError.
import { EventStreamParser, type ServerEvent } from "./event-stream.ts";

const LARGEST_BODY = 16 * 1024 * 1024;
/** A browser finishes a closed page's requests only up to 64 KiB in all. */
const LONGEST_KEPT_ALIVE = 16_000;

export class ApiError extends Error {
  readonly kind: string;
  readonly hint: string;

  constructor(kind: string, message: string, hint: string) {
    super(message);
    this.kind = kind;
    this.hint = hint;
  }
}

export function aborted(): ApiError {
  return new ApiError("aborted", "stopped", "");
}

export function offline(): ApiError {
  return new ApiError("offline", "the server cannot be reached", "Check that `stet serve` is still running.");
}

export function randomId(): string {
  return [...crypto.getRandomValues(new Uint32Array(3))].map((part) => part.toString(36)).join("");
}

export interface Progress {
  kind: "progress" | "text" | "notice" | "warning";
  stage: string;
  text: string;
}

/** For long work. Aborting the signal also stops the work on the server. */
export interface Watcher {
  signal: AbortSignal;
  onProgress: (progress: Progress) => void;
}

export function failedWith(error: unknown, ...kinds: string[]): boolean {
  return error instanceof ApiError && kinds.includes(error.kind);
}

function errorFrom(body: unknown): ApiError {
  const { error } = body as { error: { kind: string; message: string; hint?: string } };
  if (error.kind === "unauthorized") {
    return new ApiError(
      error.kind,
      "the server was restarted, and has a new token",
      "Open the address that it printed.",
    );
  }
  // A hint about the API's description is for those who write a client.
  return new ApiError(error.kind, error.message, error.hint?.includes("openapi") ? "" : (error.hint ?? ""));
}

async function resultOfStream(body: ReadableStream<Uint8Array>, watcher: Watcher): Promise<unknown> {
  const reader = body.getReader();
  const decoder = new TextDecoder();
  const parser = new EventStreamParser();
  let last: ServerEvent | undefined;
  // Reading to the very end frees the connection for the next request.
  for (let piece = await reader.read(); !piece.done; piece = await reader.read()) {
    for (const { name, data } of parser.push(decoder.decode(piece.value, { stream: true }))) {
      if (name === "result" || name === "error") last = { name, data };
      else watcher.onProgress({ ...(data as Progress), kind: name as Progress["kind"] });
    }
  }
  if (last?.name === "result") return last.data;
  throw last ? errorFrom(last.data) : new Error("the stream ended early");
}

/** Whether the server takes a body this large. It hangs up on a larger one, which would look like being offline. */
export function fitsInRequest(json: string): boolean {
  return json.length * 3 <= LARGEST_BODY || new Blob([json]).size <= LARGEST_BODY;
}

export async function request<T>(method: string, path: string, body?: object, watcher?: Watcher): Promise<T> {
  const json = body ? JSON.stringify(body) : null;
  if (json && !fitsInRequest(json)) throw new ApiError("limit", "the text is over the server’s limit of 16 MiB", "");
  try {
    const response = await fetch(`/api/${path}`, {
      method,
      headers: { "Content-Type": "application/json", Accept: watcher ? "text/event-stream" : "application/json" },
      body: json,
      signal: watcher?.signal ?? null,
      keepalive: !watcher && json !== null && method === "PUT" && json.length < LONGEST_KEPT_ALIVE,
    });
    if (watcher && response.body && response.headers.get("Content-Type") === "text/event-stream") {
      return (await resultOfStream(response.body, watcher)) as T;
    }
    const result: unknown = await response.json();
    if (!response.ok) throw errorFrom(result);
    return result as T;
  } catch (error) {
    if (error instanceof ApiError) throw error;
    throw watcher?.signal.aborted ? aborted() : offline();
  }
}
