// Keeps something that the server knows about a file up to date: when the file changes, and every few seconds.
import type { OpenFile } from "../document/open-file.ts";

const FRESH_MS = 3500;

export class Follower<Answer extends object> {
  private readonly open: OpenFile;
  private readonly read: () => Promise<Answer>;
  private readonly show: (answer: Answer) => void;
  private queue: Promise<void> = Promise.resolve();
  private asked = { revision: "", time: 0 };

  constructor(open: OpenFile, read: () => Promise<Answer>, show: (answer: Answer) => void) {
    this.open = open;
    this.read = read;
    this.show = show;
    open.onSaved(() => {
      if (open.sync.revision !== this.asked.revision || Date.now() - this.asked.time > FRESH_MS) void this.refresh();
    });
  }

  /** A failure leaves what is shown. If the server is away, the banner above the text says so. */
  refresh(): Promise<void> {
    this.asked = { revision: this.open.sync.revision, time: Date.now() };
    this.queue = this.queue.then(async () => {
      const answer = await this.read().catch(() => null);
      if (!answer) return;
      const { sync } = this.open;
      // The file is ahead of the editor, and the editor's catching up asks again.
      if ("revision" in answer && answer.revision !== sync.revision && sync.state.kind === "saved") await sync.sync();
      this.show(answer);
    });
    return this.queue;
  }
}
