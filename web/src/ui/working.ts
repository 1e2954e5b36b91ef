// A line that shows long work, and stops it.
import type { Progress, Watcher } from "../api/client.ts";
import { button } from "./buttons.ts";
import { h } from "./dom.ts";
import { sentence } from "./format.ts";
import { note, withCode } from "./notes.ts";

export interface Work {
  /** Gets the line, and before it the server's notices, which stay. */
  parent: HTMLElement;
  label: string;
  signal: AbortSignal;
  onText?: (text: string) => void;
}

export async function working<T>(work: Work, run: (watcher: Watcher) => Promise<T>): Promise<T> {
  const stop = new AbortController();
  const stages = new Map<string, string>();
  const label = h("span", { role: "status" }, work.label);
  const line = h(
    "div",
    "working",
    h("span", "spinner"),
    label,
    button("Stop", () => stop.abort(), "plain small"),
  );
  const onProgress = ({ kind, stage, text }: Progress): void => {
    if (kind === "text") {
      work.onText?.(text);
    } else if (kind === "progress") {
      stages.set(stage, text);
      label.textContent = [...stages].map(([name, state]) => (name ? `${name}: ${state}` : state)).join("\n");
    } else {
      line.before(note(kind === "warning" ? "warning" : "info", withCode(sentence(text))));
    }
  };
  work.parent.append(line);
  try {
    return await run({ signal: AbortSignal.any([work.signal, stop.signal]), onProgress });
  } finally {
    line.remove();
  }
}
