// The page's end of worker.ts.
import { ApiError, aborted, offline, type Watcher } from "../api/client.ts";
import type { FlagChanges } from "./packed.ts";
import type { FromWorker, Question, ToWorker } from "./worker.ts";

interface ScriptPolicy {
  createScriptURL: (url: string) => string;
}

const SCRIPT = "/worker.js";
/** The content security policy takes a script's address only from one of these, and this one gives no other. */
const policy = (
  globalThis as { trustedTypes?: { createPolicy: (name: string, rules: ScriptPolicy) => ScriptPolicy } }
).trustedTypes?.createPolicy("worker", { createScriptURL: () => SCRIPT });

let running: Worker | null = null;
let turns = 0;

/** One at a time: abort the last before asking again. */
export function askWorker(question: Question, { signal, onProgress }: Watcher): Promise<FlagChanges> {
  running ??= new Worker(policy?.createScriptURL(SCRIPT) ?? SCRIPT, { type: "module" });
  const worker = running;
  const turn = ++turns;
  const send = (message: ToWorker): void => worker.postMessage(message);
  const listening = new AbortController();
  return new Promise<FlagChanges>((resolve, reject) => {
    const stop = (): void => {
      send({ turn, question: null });
      reject(aborted());
    };
    signal.addEventListener("abort", stop, listening);
    worker.onmessage = ({ data }: MessageEvent<FromWorker>) => {
      if (data.turn !== turn) return;
      if ("progress" in data) onProgress(data.progress);
      else if ("changes" in data) resolve(data.changes);
      else reject(new ApiError(data.failure.kind, data.failure.message, data.failure.hint));
    };
    // Its script could not be loaded, so the next question starts another.
    worker.onerror = () => {
      running = null;
      reject(offline());
    };
    send({ turn, question });
  }).finally(() => listening.abort());
}
