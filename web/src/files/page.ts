// The folder's files: by folder, by name and by what they say.
import { failedWith } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type { PageContext } from "../shell/page.ts";
import { href } from "../shell/route.ts";
import { button } from "../ui/buttons.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { counted } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { emptyState, errorNote, note, withCode } from "../ui/notes.ts";
import { askForNewFile } from "./new-file.ts";
import { recentVisits } from "./recent.ts";
import { FileRows, group } from "./rows.ts";
import { searchIn } from "./search.ts";
import { takeTypedAhead } from "./type-ahead.ts";
import { waitingText } from "./waiting.ts";

const SEARCH_TEXT_AFTER_MS = 200;

/** Arrow keys move between the search box and the rows, Enter in the box opens the first, and typing goes to the box. */
function navigateByKeys({ root, signal }: PageContext, search: HTMLInputElement): void {
  const onKey = (event: KeyboardEvent): void => {
    const { key, target } = event;
    if (event.isComposing || document.querySelector("dialog")) return;
    const stops = [search, ...root.querySelectorAll<HTMLElement>("a.row")];
    const step = key === "ArrowDown" ? 1 : key === "ArrowUp" ? -1 : 0;
    if (event.ctrlKey || event.metaKey) {
      if (key === "k") search.select();
    } else if (step !== 0) {
      event.preventDefault();
      stops[stops.indexOf(target as HTMLElement) + step]?.focus();
    } else if (key === "Enter" && target === search) {
      stops[1]?.click();
    } else if (key === "Backspace" || (key.length === 1 && (key !== " " || target instanceof HTMLAnchorElement))) {
      search.focus();
    }
  };
  addEventListener("keydown", onKey, { signal });
}

function trail(name: string, folder: string): HTMLElement {
  const parts = folder.split("/").filter(Boolean);
  const above = [name, ...parts].slice(0, -1);
  const links = above.map((part, depth) => [
    h("a", { href: href("files", parts.slice(0, depth).join("/")) }, part),
    " / ",
  ]);
  return h("h1", "trail", links, parts.at(-1) ?? name);
}

function resultsOf(query: string, named: string[], rows: FileRows, signal: AbortSignal): Child {
  const inText = h("div", {}, h("p", "hint searching", "Searching the text…"));
  const nothing = emptyState(
    "No file has that in its name or its text",
    button(`Create “${query}”`, () => askForNewFile(query)),
  );
  const search = async (): Promise<void> => {
    try {
      const { found, more } = await api.findText(query, { signal, onProgress: () => {} });
      const places = group(
        "In the text",
        found.map((place) => () => rows.place(place, query)),
      );
      fill(
        inText,
        places || (named.length === 0 && nothing),
        more && h("p", "hint", "More files have it. Add a word."),
      );
    } catch (error) {
      if (!failedWith(error, "aborted")) fill(inText, errorNote(error));
    }
  };
  setTimeout(() => signal.aborted || search(), SEARCH_TEXT_AFTER_MS);
  return [group(`${counted(named.length, "file")} by name`, rows.files(named)), inText];
}

export async function filesPage(context: PageContext): Promise<void> {
  const { root, status, stored, signal } = context;
  const folder = context.subject.replace(/\/+$/, "");
  const list = await api.files();
  const visits = recentVisits(stored);
  const rows = new FileRows(list, visits);
  const find = searchIn(rows.paths);
  const recent = visits.map(({ path }) => path).filter((path) => !folder && rows.paths.includes(path));
  const search = h("input", { type: "search", placeholder: "Search names and text", "aria-label": "Find a file" });
  const results = h("div", "file-list");
  const blank = folder
    ? emptyState("No such folder", h("p", {}, "It may have been moved, or have no files left."))
    : emptyState("A blank page", h("p", {}, "This folder has no files yet."));
  const listing = [group("Recent", rows.files(recent)), group("In this folder", rows.inFolder(folder)) || blank];
  let searching = new AbortController();

  function show(): void {
    const query = search.value.trim();
    searching.abort();
    searching = new AbortController();
    fill(results, query ? resultsOf(query, find(query), rows, AbortSignal.any([signal, searching.signal])) : listing);
  }

  search.value = takeTypedAhead();
  search.addEventListener("input", show);
  show();
  const create = button([icon("plus"), "New file"], () => askForNewFile(folder && `${folder}/`), "primary");
  fill(
    root,
    h(
      "div",
      "column",
      h("div", "page-head", trail(status.workspace.name || "Files", folder), create),
      h("div", "search", icon("search"), search),
      waitingText(stored, rows.paths),
      results,
      !status.critic.usesModel &&
        note("info", "No model is set, so built-in rules answer. ", withCode(status.modelHint)),
    ),
  );
  navigateByKeys(context, search);
  if (search.value || matchMedia("(hover: hover)").matches) search.focus();
}
