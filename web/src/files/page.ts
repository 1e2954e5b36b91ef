// The folder's files, with quick search.
import { api } from "../api/routes.ts";
import type { PageContext } from "../shell/page.ts";
import { href } from "../shell/route.ts";
import { button } from "../ui/buttons.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { counted } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { emptyState, note, withCode } from "../ui/notes.ts";
import { askForNewFile } from "./new-file.ts";
import { folderOf, looksBinary, looksLikeProse, nameOf } from "./paths.ts";
import { recentVisits, type Visit } from "./recent.ts";
import { searchIn } from "./search.ts";
import { waitingText } from "./waiting.ts";

const MOST_SHOWN = 200;

function row({ path, page }: Visit): HTMLElement {
  const link = h(
    "a",
    { class: "row", href: href(page, path) },
    icon(looksLikeProse(path) ? "page" : "code"),
    h("span", "name", nameOf(path)),
    h("span", "detail", folderOf(path)),
    h("span", "aside", page === "write" ? "Write" : "Edit"),
  );
  return h("li", {}, link);
}

function group(title: string, visits: Visit[]): Child {
  const hidden = visits.length - MOST_SHOWN;
  return (
    visits.length > 0 && [
      h("h2", "label", title),
      h("ul", "rows", visits.slice(0, MOST_SHOWN).map(row)),
      hidden > 0 && h("p", "hint", `${counted(hidden, "more file")}. Search to find them.`),
    ]
  );
}

/** Arrow keys move between the search box and the rows, and Enter in the box opens the first. */
function navigateByKeys(root: HTMLElement, search: HTMLInputElement): void {
  root.addEventListener("keydown", (event) => {
    const stops = [search, ...root.querySelectorAll<HTMLElement>("a.row")];
    const step = event.key === "ArrowDown" ? 1 : event.key === "ArrowUp" ? -1 : 0;
    if (event.isComposing) return;
    if (event.key === "Enter" && event.target === search) stops[1]?.click();
    if (step === 0) return;
    event.preventDefault();
    stops[stops.indexOf(event.target as HTMLElement) + step]?.focus();
  });
}

export async function filesPage({ root, status, stored }: PageContext): Promise<void> {
  const paths = (await api.files()).files.filter((path) => !looksBinary(path));
  const find = searchIn(paths);
  const recent = recentVisits(stored).filter(({ path }) => paths.includes(path));
  const visitOf = (path: string): Visit =>
    recent.find((visit) => visit.path === path) ?? { path, page: looksLikeProse(path) ? "write" : "edit" };
  const search = h("input", { type: "search", placeholder: "Find a file", "aria-label": "Find a file" });
  const results = h("div");

  function listing(query: string): Child {
    if (paths.length === 0) return emptyState("A blank page", h("p", {}, "This folder has no files yet."));
    if (!query) {
      return [
        group("Recent", recent),
        group("Drafts and documents", paths.filter(looksLikeProse).map(visitOf)),
        group("Code and data", paths.filter((path) => !looksLikeProse(path)).map(visitOf)),
      ];
    }
    const found = find(query);
    return (
      group(counted(found.length, "file"), found.map(visitOf)) ||
      emptyState(
        "No file has that name",
        button(`Create “${query}”`, () => askForNewFile(query)),
      )
    );
  }

  search.addEventListener("input", () => fill(results, listing(search.value.trim())));
  fill(results, listing(""));
  fill(
    root,
    h(
      "div",
      "column",
      h(
        "div",
        "page-head",
        h("h1", {}, status.workspace.name || "Files"),
        button([icon("plus"), "New file"], () => askForNewFile(""), "primary"),
      ),
      h("div", "search", icon("search"), search),
      waitingText(stored, paths),
      results,
      !status.critic.usesModel &&
        note("info", "No model is set, so built-in rules answer. ", withCode(status.modelHint)),
    ),
  );
  navigateByKeys(root, search);
  if (matchMedia("(hover: hover)").matches) search.focus();
}
