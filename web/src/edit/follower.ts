// Keeps something that the server knows about a file up to date: when the file changes, and every few seconds.
import { failedWith } from "../api/client.ts";
import type { OpenFile } from "../document/open-file.ts";
import { toastError } from "../ui/notes.ts";

const FRESH_MS = 3500;

export class Follower<Answer extends object> {
  private readonly open: OpenFile;
  private readonly read: () => Promise<Answer | null>;
  private readonly show: (answer: Answer) => void;
  private queue: Promise<void> = Promise.resolve();
  private asked = { revision: "", time: 0 };
  private failure = "";

  constructor(open: OpenFile, read: () => Promise<Answer | null>, show: (answer: Answer) => void) {
    this.open = open;
    this.read = read;
    this.show = show;
    open.onSaved(() => {
      if (open.sync.revision !== this.asked.revision || Date.now() - this.asked.time > FRESH_MS) void this.refresh();
    });
  }

  /** A failure leaves what is shown. */
  refresh(): Promise<void> {
    this.asked = { revision: this.open.sync.revision, time: Date.now() };
    return this.inTurn(() => this.read().catch((error) => this.report(error)));
  }

  /** For an answer that came with another request. */
  take(answer: Answer): Promise<void> {
    return this.inTurn(() => answer);
  }

  private inTurn(get: () => Promise<Answer | null> | Answer): Promise<void> {
    const done = this.queue.then(async () => {
      const answer = await get();
      if (!answer) return;
      const { sync } = this.open;
      // If the file is ahead of the editor, the editor catches up first.
      if ("revision" in answer && answer.revision !== sync.revision && sync.state.kind === "saved") await sync.sync();
      this.show(answer);
    });
    this.queue = done.catch(() => undefined);
    return done;
  }

  /** Once, and not if the banner above the text says it. */
  private report(error: unknown): null {
    if (!failedWith(error, "offline", "unauthorized", "not_found") && String(error) !== this.failure) toastError(error);
    this.failure = String(error);
    return null;
  }
}
