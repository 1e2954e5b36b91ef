// What has been written to this file, by Stet or by a coding agent that it watches: each change's diff, and the way back.
import { ApiError, failedWith } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type { HistoryEntry, PastHunk } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import type { Step } from "../document/undo.ts";
import { button } from "../ui/buttons.ts";
import { diffLine, numbered } from "../ui/diff.ts";
import { fill, h } from "../ui/dom.ts";
import { counted, sentence, timeAgo } from "../ui/format.ts";
import { emptyState, errorNote, toast } from "../ui/notes.ts";
import { Follower } from "./follower.ts";

const MOST_HUNKS = 200;

export function stepFor(changeId: string): Step {
  return { undo: () => api.revert(changeId, "undo"), redo: () => api.revert(changeId, "redo") };
}

/** The server's way out is for a terminal. */
function withWayOut(hint: string): (error: unknown) => never {
  return (error) => {
    throw error instanceof ApiError && failedWith(error, "refused")
      ? new ApiError(error.kind, error.message, hint)
      : error;
  };
}

/** Undoes a change, or redoes one that is undone. */
export function revert(open: OpenFile, changeId: string, undone: boolean): Promise<void> {
  const { undo, redo } = stepFor(changeId);
  return open.write(async () => {
    const refused = withWayOut("Nothing was written. History can undo any part of it that is still as it was.");
    const { warnings } = await api.revert(changeId, undone ? "redo" : "undo").catch(refused);
    if (warnings.length > 0) toast(warnings.map(sentence).join(" "));
    return undone ? { undo, redo } : { undo: redo, redo: undo };
  });
}

export class History {
  readonly element: HTMLElement = h("section", { class: "history", tabindex: "-1", "aria-label": "History" });
  private readonly open: OpenFile;
  private readonly follower: Follower<{ changes: HistoryEntry[] }>;
  private readonly unfolded = new Set<string>();
  private drawn = "";

  constructor(open: OpenFile) {
    this.open = open;
    const read = () => (this.element.checkVisibility() ? api.history(open.file.path) : Promise.resolve(null));
    this.follower = new Follower(open, read, ({ changes }) => this.render(changes));
  }

  refresh(): Promise<void> {
    return this.follower.refresh();
  }

  private render(entries: HistoryEntry[]): void {
    const key = JSON.stringify([this.open.sync.revision, entries, entries.map(({ time }) => timeAgo(time))]);
    if (key === this.drawn) return;
    if (entries[0] && !this.element.querySelector("li")) this.unfolded.add(entries[0].id);
    this.drawn = key;
    const rows = entries.map((entry) => this.row(entry));
    const empty = h("p", {}, "What you accept is listed here, with what Stet’s commands and coding agents write.");
    // The old rows stay until the new ones have their diffs, so that nothing jumps.
    void Promise.all(rows).then((ready) => {
      if (key !== this.drawn) return;
      const hadFocus = this.element.contains(document.activeElement);
      fill(this.element, ready.length > 0 ? h("ul", {}, ready) : emptyState("No changes yet", empty));
      if (hadFocus) this.element.focus({ preventScroll: true });
    });
  }

  private async row(entry: HistoryEntry): Promise<HTMLElement> {
    const { id, summary, time, files, undone } = entry;
    const diff = h("div", "stack");
    const swap = () => revert(this.open, id, undone).finally(() => this.refresh());
    const swapper = button(undone ? "Redo" : "Undo", swap, "small");
    const load = (): Promise<void> =>
      api.pastChange(id).then(
        ({ hunks }) => {
          const more = hunks.length - MOST_HUNKS;
          const shown = hunks.slice(0, MOST_HUNKS).map((hunk) => this.hunk(entry, hunk));
          swapper.hidden = !undone && hunks.length > 0 && !hunks.some(({ stands }) => stands);
          fill(diff, shown, more > 0 && h("p", "hint", `${counted(more, "more part")}: stet show ${id}`));
        },
        (error) => fill(diff, errorNote(error)),
      );
    const about = [timeAgo(time), files.length > 1 && counted(files.length, "file"), undone && "undone"];
    const head = h("summary", {}, h("span", "summary", summary), h("span", "hint", about.filter(Boolean).join(" · ")));
    const details = h("details", { open: this.unfolded.has(id) }, head, diff);
    details.addEventListener("toggle", () => {
      if (details.open && !diff.hasChildNodes()) void load();
      this.unfolded[details.open ? "add" : "delete"](id);
    });
    if (details.open) await load();
    return h("li", undone ? "undone" : "", details, swapper);
  }

  private hunk({ id, undone }: HistoryEntry, hunk: PastHunk): HTMLElement {
    const { file, index, stands } = hunk;
    const lines = numbered(hunk);
    const first = lines.find(({ kind }) => kind !== "context");
    const place = `${file === this.open.file.path ? "Line" : `${file}, line`} ${first?.new ?? first?.old ?? 1}`;
    const refused = withWayOut("Nothing was written. Change it by hand.");
    const undo = async (): Promise<void> => {
      await this.open.write(async () => stepFor((await api.undoHunk(id, index).catch(refused)).changeId));
      await this.refresh();
    };
    const way = stands ? button("Undo this part", undo, "plain small") : h("span", "hint", "Taken back");
    return h(
      "div",
      `change ${this.open.file.prose ? "wordy" : ""}`,
      h("div", "change-head", h("span", "place", place), !undone && way),
      h("div", "diff brief", lines.map(diffLine)),
    );
  }
}
