// What to do when a file cannot be saved. A banner, not a dialog: a keystroke must never answer it by accident.
import type { EditorView } from "@codemirror/view";
import { failedWith } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type { TextFile } from "../api/types.ts";
import { nameOf, withSuffix } from "../files/paths.ts";
import { actions, button } from "../ui/buttons.ts";
import { type Child, h } from "../ui/dom.ts";
import { describe, toast, withCode } from "../ui/notes.ts";
import type { FileSync, SyncState } from "./file-sync.ts";

/** What the banner needs of the open file. */
interface UnsavedFile {
  readonly file: TextFile;
  readonly view: EditorView;
  readonly sync: FileSync;
  keepDraft(): boolean;
}

const CONFLICTS = {
  conflict: "The same words changed on disk.",
  unmergeable: "The file changed on disk, and is too large to merge.",
};

/** The editor's undo brings the replaced text back. */
function useDiskVersion(open: UnsavedFile): Promise<void> {
  return open.sync.rebase(async () => {
    const file = await api.file(open.file.path);
    open.view.dispatch({ changes: { from: 0, to: open.view.state.doc.length, insert: file.text } });
    return file;
  });
}

async function keepBoth(open: UnsavedFile): Promise<void> {
  const stamp = new Date().toISOString().slice(0, 19).replace(/\D/g, "");
  const copy = await api.createFile(withSuffix(open.file.path, `-mine-${stamp}`), open.view.state.doc.toString());
  await useDiskVersion(open);
  toast(`Your version is in ${copy.path}.`);
}

function download(open: UnsavedFile): void {
  const href = URL.createObjectURL(new Blob([open.view.state.doc.toString()]));
  h("a", { href, download: nameOf(open.file.path) }).click();
  URL.revokeObjectURL(href);
}

export function readOnlyBanner(): HTMLElement {
  const text = withCode(" The editor saves no more than 16 MiB. `stet edit` can change it.");
  return h(
    "div",
    { class: "banner calm", role: "status" },
    h("p", {}, h("strong", {}, "This file is read-only here."), text),
  );
}

function banner(text: Child, ...buttons: Child[]): HTMLElement {
  return h("div", { class: "banner", role: "alert" }, h("p", {}, text), actions(buttons));
}

export function syncBanner(state: SyncState, open: UnsavedFile): HTMLElement | null {
  const { path } = open.file;
  switch (state.kind) {
    case "conflict":
    case "unmergeable":
      return banner(
        [h("strong", {}, CONFLICTS[state.kind]), " Nothing is saved until you choose."],
        button("Keep both", () => keepBoth(open), "primary"),
        button("Keep mine", () => open.sync.rebase(() => api.file(path))),
        button("Use the one on disk", () => useDiskVersion(open)),
      );
    case "deleted":
      return banner(
        [h("strong", {}, "This file is gone from the disk."), " Its text is still here."],
        button("Save it again", () => open.sync.rebase(() => api.createFile(path)), "primary"),
      );
    case "failed":
      return banner(
        [
          failedWith(state.error, "unauthorized")
            ? withCode("The server was restarted. Open the address that `stet serve` printed.")
            : describe(state.error),
          open.keepDraft()
            ? " What you type is kept in this browser until it can be saved."
            : " What you typed is only in this tab.",
        ],
        button("Download a copy", () => download(open)),
      );
    default:
      return null;
  }
}
