// A review: its diff with each finding under its last line, beside a list of the findings and the files.
import { api } from "../api/routes.ts";
import type { Finding, Lesson, Review } from "../api/types.ts";
import { folderOf, nameOf } from "../files/paths.ts";
import type { PageContext } from "../shell/page.ts";
import { iconButton, segmented } from "../ui/buttons.ts";
import { type Child, h } from "../ui/dom.ts";
import { counted } from "../ui/format.ts";
import { withCode } from "../ui/notes.ts";
import { FileView, type ShownFile, sizeOf } from "./file-view.ts";
import { FindingCard, type FindingHost, placeOf } from "./finding.ts";
import { reviewHead } from "./heading.ts";

const SEVERITIES = { critical: "Critical", high: "High", medium: "Medium", low: "Low" } as const;
const STEP_KEYS: Record<string, 1 | -1> = { n: 1, j: 1, p: -1, k: -1 };
const FILES_WORTH_A_FILTER = 12;

/** A finding that stands, in the order of the page. */
interface Stop {
  card: FindingCard;
  entry: HTMLElement;
  file?: FileView;
}

function entry(go: () => void, ...children: Child[]): HTMLElement {
  const element = h("button", { type: "button", class: "entry" }, children);
  element.addEventListener("click", go);
  return h("li", {}, element);
}

class ReviewView {
  private readonly review: Review;
  private readonly host: FindingHost;
  private readonly files: FileView[];
  private readonly stops: Stop[];
  private readonly position = h("span", { class: "hint position", role: "status" });
  private current: Stop | undefined;

  constructor(review: Review, lessons: Lesson[]) {
    this.review = review;
    const changed = new Map<string, ShownFile>(review.files.map((file) => [file.file, file]));
    this.host = {
      languageOf: (file) => changed.get(file)?.language ?? "",
      reasons: new Map(lessons.map(({ id, why }) => [id, why])),
      hasPast:
        Boolean(review.since) || review.resolved.length > 0 || review.findings.some(({ status }) => status === "open"),
    };
    const findings = Map.groupBy(review.findings, ({ file }) => file);
    this.files = [...new Set([...findings.keys(), ...changed.keys()])].map((file) => {
      const shown = changed.get(file) ?? { file, oldFile: file, status: "unchanged", hunks: [], language: "" };
      const inOrder = findings.get(file)?.toSorted((a, b) => (a.lineEnd ?? 0) - (b.lineEnd ?? 0)) ?? [];
      return new FileView(
        review.id,
        shown,
        inOrder.map((finding) => new FindingCard(finding, this.host)),
      );
    });
    this.stops = [
      ...this.files.flatMap((file) => file.cards.map((card) => this.stopAt(card, file))),
      ...review.unplaced.map((finding) => this.stopAt(new FindingCard(finding, this.host))),
    ];
    this.showPosition();
  }

  render(): HTMLElement {
    const { review } = this;
    const unplaced = this.stops.filter(({ file }) => !file).map(({ card }) => card.at("no line"));
    const skipped = review.skipped.map(({ file, reason }) => `${file} (${reason})`);
    const diff = h(
      "div",
      "review-diff",
      this.files.map(({ element }) => element),
      unplaced.length > 0 && [h("h2", "label", "Not tied to a line"), unplaced],
      skipped.length > 0 && h("p", "hint", `Skipped: ${skipped.join(", ")}.`),
    );
    const setApart = [
      this.folded(review.resolved, "resolved since the last review"),
      this.folded(review.refuted, "refuted by the second pass"),
      this.folded(review.rejected, "left out because you rejected the same before"),
    ];
    return h(
      "div",
      "review",
      h("div", "review-head", reviewHead(review), setApart),
      this.toolbar(),
      this.lists(),
      diff,
    );
  }

  watch(scroller: HTMLElement, signal: AbortSignal): void {
    const views = new Map<Element, FileView>(this.files.map((file) => [file.element, file]));
    const observer = new IntersectionObserver(
      (changes) => {
        for (const { target, isIntersecting } of changes) views.get(target)?.setNear(isIntersecting);
      },
      { root: scroller, rootMargin: "600px 0px" },
    );
    for (const element of views.keys()) observer.observe(element);
    signal.addEventListener("abort", () => observer.disconnect());
    const onKey = (event: KeyboardEvent): void => {
      const step = event.key === "F8" ? (event.shiftKey ? -1 : 1) : STEP_KEYS[event.key];
      const isTyping = event.target instanceof HTMLInputElement && event.target.type !== "checkbox";
      if (!step || isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
      event.preventDefault();
      this.step(step);
    };
    addEventListener("keydown", onKey, { signal });
  }

  private stopAt(card: FindingCard, file?: FileView): Stop {
    const { severity, description, lineStart } = card.finding;
    const stop: Stop = {
      card,
      file,
      entry: entry(
        () => this.go(stop),
        h("span", { class: `dot ${severity}`, title: severity }),
        h(
          "span",
          "stack tight",
          h("span", "gist", withCode(description.split("\n")[0] ?? "")),
          h("span", "hint", placeOf({ file: nameOf(card.finding.file), lineStart }), " ", card.marksInList),
        ),
      ),
    };
    return stop;
  }

  private folded(findings: Finding[], why: string): Child {
    const cards = findings.map((finding) => new FindingCard(finding, this.host).at("no line"));
    return (
      cards.length > 0 &&
      h("details", "set-apart", h("summary", {}, `${counted(cards.length, "finding")} ${why}`), cards)
    );
  }

  private toolbar(): HTMLElement {
    const counts = Map.groupBy(this.stops, ({ card }) => card.finding.severity as string);
    const choices: Record<string, string> = { all: `All ${this.stops.length}` };
    for (const [severity, name] of Object.entries(SEVERITIES)) {
      if (counts.has(severity)) choices[severity] = `${name} ${counts.get(severity)?.length}`;
    }
    const size = sizeOf({ hunks: this.review.files.flatMap(({ hunks }) => hunks) });
    return h(
      "div",
      "review-bar",
      h("span", "total", counted(this.review.files.length, "file"), size),
      counts.size > 1 && segmented("Severity", choices, "all", (severity) => this.filter(severity)),
      h(
        "span",
        "stepper",
        this.position,
        this.stops.length > 0 && [
          iconButton("up", "Previous finding (P)", () => this.step(-1)),
          iconButton("down", "Next finding (N)", () => this.step(1)),
        ],
      ),
    );
  }

  private lists(): HTMLElement {
    const open = matchMedia("(min-width: 900px)").matches;
    const rows = this.files.map((view) => {
      const { file } = view.file;
      const go = (): void => {
        view.unfold();
        view.element.scrollIntoView();
      };
      const row = entry(go, h("span", "name", nameOf(file), " ", h("span", "hint", folderOf(file))), sizeOf(view.file));
      row.title = file;
      return row;
    });
    const filter = h("input", { type: "search", placeholder: "Filter files", "aria-label": "Filter files" });
    filter.addEventListener("input", () => {
      for (const row of rows) row.hidden = !row.title.toLowerCase().includes(filter.value.trim().toLowerCase());
    });
    const list = (title: string, items: HTMLElement[], above?: Child): Child =>
      items.length > 0 && h("details", { open }, h("summary", "label", title), above, h("ul", {}, items));
    return h(
      "nav",
      { class: "review-lists", "aria-label": "Findings and files" },
      list(
        "Findings",
        this.stops.map((stop) => stop.entry),
      ),
      list("Files", rows, rows.length >= FILES_WORTH_A_FILTER && filter),
    );
  }

  private filter(severity: string): void {
    for (const { card, entry } of this.stops) {
      entry.hidden = card.element.hidden = severity !== "all" && card.finding.severity !== severity;
    }
    this.showPosition();
  }

  private shownStops(): Stop[] {
    return this.stops.filter(({ entry }) => !entry.hidden);
  }

  private showPosition(): void {
    const shown = this.shownStops();
    const at = this.current ? shown.indexOf(this.current) : -1;
    this.position.textContent =
      at >= 0 ? `${at + 1} of ${shown.length}` : shown.length > 0 ? counted(shown.length, "finding") : "No findings";
  }

  private step(step: 1 | -1): void {
    const shown = this.shownStops();
    const at = this.current ? shown.indexOf(this.current) : -1;
    const next = shown.at(at < 0 && step < 0 ? -1 : (at + step) % shown.length);
    if (next) this.go(next);
  }

  private go(stop: Stop): void {
    this.current?.entry.removeAttribute("aria-current");
    this.current = stop;
    stop.entry.ariaCurrent = "true";
    stop.entry.scrollIntoView({ block: "nearest" });
    stop.file?.unfold();
    stop.card.element.scrollIntoView();
    stop.card.element.focus({ preventScroll: true });
    this.showPosition();
  }
}

export async function reviewView({ subject, root, signal }: PageContext): Promise<HTMLElement> {
  const [review, { learned }] = await Promise.all([api.review(subject), api.lessons()]);
  const view = new ReviewView(review, learned);
  view.watch(root, signal);
  return view.render();
}
