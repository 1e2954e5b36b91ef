// What to do when a file cannot be saved.
import { failedWith, randomId } from "../api/client.ts";
import { api } from "../api/routes.ts";
import { nameOf, withSuffix } from "../files/paths.ts";
import { href, parseRoute } from "../shell/route.ts";
import { askForToken } from "../shell/sign-in.ts";
import { actions, button } from "../ui/buttons.ts";
import { openDialog } from "../ui/dialog.ts";
import { type Child, download, fill, h } from "../ui/dom.ts";
import { describe, errorNote, toast, withCode } from "../ui/notes.ts";
import { conflictBanner, type Unsaved } from "./conflicts.ts";
import { keepDraft, keyOf } from "./draft.ts";
import type { SyncState } from "./file-sync.ts";

/** The editor's undo brings the replaced text back. */
async function keepInCopy({ view, sync }: Unsaved): Promise<void> {
  const stamp = new Date().toISOString().slice(0, 19).replace(/\D/g, "");
  await sync.between(async () => {
    const file = await api.file(sync.file.path);
    const copy = await api.createFile(withSuffix(file.path, `-mine-${stamp}`), view.state.doc.toString());
    view.dispatch({ changes: { from: 0, to: view.state.doc.length, insert: file.text } });
    sync.startFrom(file);
    toast(`Your version is in ${copy.path}.`);
  });
}

/** Whether most lines of either are in the other. */
function isAlike(a: string, b: string): boolean {
  const linesOf = (text: string): Set<string> => new Set(text.split("\n").filter((line) => line.trim()));
  const [ours, theirs] = [linesOf(a), linesOf(b)];
  return 2 * [...ours].filter((line) => theirs.has(line)).length >= Math.max(ours.size, theirs.size);
}

/** What was typed becomes a draft of that file, which is made if it is not there. Opening it merges them. */
async function moveTo({ sync, stored }: Unsaved, path: string): Promise<void> {
  const { draft } = sync;
  const file = await api.file(path).catch(() => api.createFile(path, draft.file.text));
  if (!isAlike(draft.file.text, file.text)) throw new Error(`${file.path} holds other text. Give a name that is free`);
  const moved = { file: { ...file, text: draft.file.text, revision: "" }, sent: null, typed: sync.unsaved };
  if (sync.dirty && !keepDraft(stored, keyOf(randomId()), moved))
    throw new Error("this browser has no room for it. Download a copy");
  sync.discard();
  location.hash = href(parseRoute(location.hash).page, file.path);
}

async function askForNewName(open: Unsaved): Promise<void> {
  const { files } = await api.files();
  void openDialog("Where is it now?", (close) => {
    const name = h("input", { list: "files", required: true, autofocus: true });
    const problem = h("div");
    const options = files.slice(0, 2000).map((value) => h("option", { value }));
    const form = h(
      "form",
      "stack",
      h("label", "field", "Its new name", name),
      h("datalist", { id: "files" }, options),
      h(
        "p",
        "hint",
        "What you typed is merged into that file. If there is none, it is made. Conversations, history and locks stay with the old name.",
      ),
      problem,
      actions(h("button", "button primary", "Save there"), button("Cancel", close)),
    );
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      moveTo(open, name.value.trim()).catch((error) => fill(problem, errorNote(error)));
    });
    return form;
  });
}

export function calmBanner(title: string, text: string, ...buttons: Child[]): HTMLElement {
  const words = h("p", {}, h("strong", {}, title), " ", withCode(text));
  return h("div", { class: "banner calm", role: "status" }, words, buttons);
}

export function syncBanner(state: SyncState, open: Unsaved): HTMLElement | null {
  const { sync, view } = open;
  const banner = (text: Child, ...buttons: Child[]): HTMLElement => {
    const copy = button("Download a copy", () => download(nameOf(sync.file.path), view.state.doc.toString()));
    return h("div", { class: "banner", role: "alert" }, h("p", {}, text), actions(buttons, copy));
  };
  const thenSave = (work: () => unknown) => async (): Promise<void> => {
    await work();
    if (await sync.sync()) view.focus();
  };
  const createAgain = () => sync.between(async () => sync.startFrom(await api.createFile(sync.file.path)));
  switch (state.kind) {
    case "conflict":
      return conflictBanner(open);
    case "unmergeable":
      return banner(
        [h("strong", {}, "The file changed on disk, and is too large to merge."), " Your text is still here."],
        button(
          "Put mine in a copy",
          thenSave(() => keepInCopy(open)),
          "primary",
        ),
      );
    case "deleted":
      return banner(
        [h("strong", {}, "This file is gone from the disk."), " Its text is still here."],
        button("Save it again", thenSave(createAgain), "primary"),
        button("It has a new name…", () => askForNewName(open)),
      );
    case "failed":
      return banner(
        [
          describe(state.error),
          sync.keep()
            ? " What you type is kept in this browser until it can be saved."
            : " What you typed is only in this tab.",
        ],
        failedWith(state.error, "unauthorized")
          ? button("Enter the token", thenSave(askForToken), "primary")
          : button(
              "Try again",
              thenSave(() => null),
            ),
      );
    default:
      return null;
  }
}
