// What this browser holds and no file does: text that was never saved, and words that lost a conflict.
import { type KeptDraft, keepDraft, unsavedIn, waitingDrafts, wholeText } from "../document/draft.ts";
import { type SetAside, wordsSetAside } from "../document/set-aside.ts";
import { href } from "../shell/route.ts";
import type { Stored } from "../shell/storage.ts";
import { actions, button, copy } from "../ui/buttons.ts";
import { type Child, download, fill, h } from "../ui/dom.ts";
import { timeAgo } from "../ui/format.ts";
import { toast } from "../ui/notes.ts";
import { nameOf } from "./paths.ts";

function entry(path: string, hint: string, words: string, ...buttons: Child[]): HTMLElement {
  const about = h("span", {}, h("strong", {}, path), " ", h("span", "hint", hint));
  return h("li", "row", h("span", "stack tight", about, h("q", "excerpt", words)), actions(buttons));
}

function typedWords(draft: KeptDraft): string {
  const pieces: string[] = [];
  unsavedIn(draft).iterChanges((from, to, _from, _to, text) => {
    pieces.push(text.length > 0 ? text.sliceString(0, 200) : `without ${draft.file.text.slice(from, to).slice(0, 80)}`);
  });
  return pieces.join(" … ").trim();
}

function setAsideRow({ path, words, time }: SetAside): HTMLElement {
  return entry(
    path,
    timeAgo(new Date(time).toISOString()),
    words,
    button("Copy", () => copy(words), "small"),
  );
}

/** Empty if there is nothing. `paths` are the files that exist. */
export function waitingText(stored: Stored, paths: string[]): HTMLElement {
  const element = h("div", "waiting");
  const draftRow = (draft: KeptDraft): HTMLElement => {
    const { path, prose } = draft.file;
    const put = (kept: KeptDraft | null): Promise<void> => {
      keepDraft(stored, draft.key, kept);
      return show();
    };
    const discard = () =>
      put(null).then(() =>
        toast(
          "Discarded.",
          button("Undo", () => put(draft), "small"),
        ),
      );
    const when = draft.time > 0 ? timeAgo(new Date(draft.time).toISOString()) : "";
    return entry(
      path,
      paths.includes(path) ? when : `${when} · the file was moved or deleted`,
      typedWords(draft),
      h("a", { class: "button primary small", href: href(prose ? "write" : "edit", path) }, "Restore"),
      button("Download", () => download(nameOf(path), wholeText(draft).toString()), "plain small"),
      button("Discard", discard, "plain small"),
    );
  };
  async function show(): Promise<void> {
    const drafts = await waitingDrafts(stored);
    const losers = wordsSetAside(stored).map(setAsideRow);
    fill(
      element,
      drafts.length > 0 && [h("h2", "label", "Unsaved text"), h("ul", "rows card", drafts.map(draftRow))],
      losers.length > 0 && h("details", {}, h("summary", "hint", "Words that were set aside"), h("ul", "rows", losers)),
    );
  }
  void show();
  return element;
}
