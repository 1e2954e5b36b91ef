// The rows of the Files page.
import type { FileList, FoundText } from "../api/types.ts";
import { href } from "../shell/route.ts";
import { openDialog } from "../ui/dialog.ts";
import { type Child, h } from "../ui/dom.ts";
import { counted, timeAgo } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { withCode } from "../ui/notes.ts";
import { folderOf, looksBinary, looksLikeProse, nameOf, needsConverting } from "./paths.ts";
import { openNextAt, type Visit } from "./recent.ts";

const MOST_SHOWN = 300;
const byName = new Intl.Collator("en", { numeric: true }).compare;

/** Made only if it is shown. */
type Row = () => HTMLElement;

export function group(title: string, rows: Row[]): Child {
  const hidden = rows.length - MOST_SHOWN;
  return (
    rows.length > 0 && [
      h("h2", "label", title),
      h(
        "ul",
        "rows",
        rows.slice(0, MOST_SHOWN).map((row) => h("li", {}, row())),
      ),
      hidden > 0 && h("p", "hint", `${counted(hidden, "more file")}. Search to find them.`),
    ]
  );
}

function explainConverting(path: string): void {
  const quoted = (name: string): string => `'${`./${name}`.replaceAll("'", "'\\''")}'`;
  const stem = path.replace(/\.\w+$/, "");
  const command = /\.pdf$/i.test(path)
    ? `pdftotext ${quoted(path)} ${quoted(`${stem}.txt`)}`
    : `pandoc ${quoted(path)} -o ${quoted(`${stem}.md`)}`;
  void openDialog(`${nameOf(path)} is not plain text`, () =>
    h(
      "div",
      "stack",
      h("p", {}, withCode("Stet opens only text. Save a copy as `.txt` from the program that made it, or convert it:")),
      h("div", "markdown", h("pre", { tabindex: "0" }, h("code", {}, command))),
    ),
  );
}

function excerptAround(excerpt: string, query: string): Child {
  const text = excerpt.replace(/\s+/g, " ");
  const at = text.toLowerCase().indexOf(query.toLowerCase());
  if (at < 0) return text;
  const start = at > 30 ? text.lastIndexOf(" ", at - 20) + 1 : 0;
  return [
    start > 0 && "…",
    text.slice(start, at),
    h("mark", {}, text.slice(at, at + query.length)),
    text.slice(at + query.length),
  ];
}

function dateOf(time: number): HTMLElement {
  const date = new Date(time);
  return h(
    "time",
    { class: "hint", datetime: date.toISOString(), title: date.toLocaleString() },
    timeAgo(date.toISOString()),
  );
}

export class FileRows {
  readonly paths: string[];
  private readonly times: Map<string, number>;
  private readonly visits: Visit[];

  constructor({ files, modifiedMs }: FileList, visits: Visit[]) {
    this.paths = files.filter((path) => !looksBinary(path));
    this.times = new Map(files.map((path, index) => [path, modifiedMs[index] ?? 0]));
    this.visits = visits;
  }

  /** From any folders. */
  files(paths: string[]): Row[] {
    return paths.map((path) => () => this.file(path, true));
  }

  private file(path: string, withFolder = false): HTMLElement {
    const detail = [withFolder && folderOf(path), needsConverting(path) && "convert it to open it"];
    return this.link(
      path,
      h("span", "name", nameOf(path)),
      h("span", "detail", detail.filter(Boolean).join(" · ")),
      dateOf(this.times.get(path) ?? 0),
    );
  }

  place({ file, line, excerpt }: FoundText, query: string): HTMLElement {
    const about = h("span", "name", file, " ", h("span", "hint", `line ${line}`));
    const link = this.link(file, h("span", "stack tight", about, h("span", "detail", excerptAround(excerpt, query))));
    link.addEventListener("click", () => openNextAt(file, line));
    return link;
  }

  /** Folders come first. */
  inFolder(folder: string): Row[] {
    const prefix = folder && `${folder}/`;
    const within = this.paths.filter((path) => path.startsWith(prefix));
    const folders = Map.groupBy(within, (path) => /^[^/]+(?=\/)/.exec(path.slice(prefix.length))?.[0] ?? "");
    const folderRow = (name: string, paths: string[] = []): HTMLElement =>
      h(
        "a",
        { class: "row folder", href: href("files", prefix + name) },
        icon("folder"),
        h("span", "name", name),
        h("span", "detail", counted(paths.length, "file")),
        dateOf(paths.reduce((latest, path) => Math.max(latest, this.times.get(path) ?? 0), 0)),
      );
    return [
      ...[...folders.keys()]
        .filter(Boolean)
        .sort(byName)
        .map((name) => () => folderRow(name, folders.get(name))),
      ...(folders.get("") ?? []).sort(byName).map((path) => () => this.file(path)),
    ];
  }

  private link(path: string, ...children: Child[]): HTMLElement {
    const page = this.visits.find((visit) => visit.path === path)?.page ?? (looksLikeProse(path) ? "write" : "edit");
    const isDocument = looksLikeProse(path) || needsConverting(path);
    const link = h("a", { class: "row", href: href(page, path) }, icon(isDocument ? "page" : "code"), children);
    link.addEventListener("click", (event) => {
      if (!needsConverting(path)) return;
      event.preventDefault();
      explainConverting(path);
    });
    return link;
  }
}
