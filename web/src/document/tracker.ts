// Follows what is typed while a request is away, so that its answer can be placed in the text as it is now.
import { ChangeSet, type Text } from "@codemirror/state";
import type { Range } from "../api/types.ts";

export class Tracker {
  readonly start: Text;
  changes: ChangeSet;
  readonly stop: () => void;

  constructor(start: Text, stop: () => void) {
    this.start = start;
    this.changes = ChangeSet.empty(start.length);
    this.stop = stop;
  }

  /** Text typed at the edges stays outside. */
  map({ from, to }: Range): Range {
    const end = this.changes.mapPos(to, -1);
    return { from: Math.min(this.changes.mapPos(from, 1), end), to: end };
  }

  /** Where lines of the text at the start are now. */
  mapLines(first: number, last: number): Range {
    return this.map(rangeOfLines(this.start, first, last));
  }
}

export class Trackers {
  private readonly active = new Set<Tracker>();

  begin(text: Text): Tracker {
    const tracker: Tracker = new Tracker(text, () => this.active.delete(tracker));
    this.active.add(tracker);
    return tracker;
  }

  record(changes: ChangeSet): void {
    for (const tracker of this.active) tracker.changes = tracker.changes.compose(changes);
  }
}

function rangeOfLines(text: Text, first: number, last: number): Range {
  const clamp = (line: number): number => Math.max(1, Math.min(text.lines, line));
  return { from: text.line(clamp(first)).from, to: text.line(clamp(Math.max(first, last))).to };
}
