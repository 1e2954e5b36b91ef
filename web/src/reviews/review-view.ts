// A review: its summary, then the diff with each finding under its last line.
import type { Finding, Review, ReviewedFile } from "../api/types.ts";
import { href } from "../shell/route.ts";
import { diffLine, type NumberedLine, numbered } from "../ui/diff.ts";
import { type Child, h } from "../ui/dom.ts";
import { costOf, counted, sentence, timeAgo } from "../ui/format.ts";
import { note, withCode } from "../ui/notes.ts";
import { findingView } from "./finding.ts";

/** Beyond this, a file without findings starts folded. */
const LINES_UNFOLDED = 150;

export function titleOf({ title }: { title: string }): string {
  return sentence(title).replace(/\.$/, "");
}

function covers({ side, lineStart, lineEnd }: Finding, line: NumberedLine): boolean {
  const number = line[side];
  return number !== null && lineStart !== null && number >= lineStart && number <= (lineEnd ?? lineStart);
}

function diffWithFindings({ hunks }: ReviewedFile, findings: Finding[]): Child {
  const groups = hunks.map(numbered);
  const lines = groups.flat();
  const homes = new Map(findings.map((finding) => [finding, lines.findLast((line) => covers(finding, line))]));
  const under = (line?: NumberedLine): Child =>
    findings.filter((finding) => homes.get(finding) === line).map((finding) => findingView(finding));
  const row = (line: NumberedLine): Child => {
    const element = diffLine(line);
    if (findings.some((finding) => covers(finding, line))) element.classList.add("flagged");
    return [element, under(line)];
  };
  return [groups.map((group) => h("div", "diff", group.map(row))), under(undefined)];
}

function fileView(file: ReviewedFile, findings: Finding[]): HTMLElement {
  const size = file.hunks.reduce((sum, hunk) => sum + hunk.lines.length, 0);
  const detail = [
    file.status !== "modified" && file.status,
    findings.length > 0 && counted(findings.length, "finding"),
  ];
  const view = h(
    "details",
    "file",
    h("summary", {}, h("span", "name", file.file), h("span", "hint", detail.filter(Boolean).join(" · "))),
  );
  const draw = (): void => void view.append(h("div", {}, diffWithFindings(file, findings)));
  view.open = findings.length > 0 || size <= LINES_UNFOLDED;
  if (view.open) draw();
  else view.addEventListener("toggle", draw, { once: true });
  return view;
}

export function reviewView(review: Review): Child {
  const findingsIn = ({ file }: ReviewedFile): Finding[] => review.findings.filter((finding) => finding.file === file);
  const files = review.files.toSorted((a, b) => Math.sign(findingsIn(b).length) - Math.sign(findingsIn(a).length));
  const shown = new Set(files.map(({ file }) => file));
  const elsewhere = [...review.findings.filter(({ file }) => !shown.has(file)), ...review.unplaced];
  const reviewers = review.reviewers.map(({ name, ok, findings }) =>
    h("li", `chip ${ok ? "" : "failed"}`, h("strong", {}, name), ok ? counted(findings, "finding") : "failed"),
  );
  const skipped = review.skipped.map(({ file, reason }) => `${file} (${reason})`);
  return [
    h("a", { class: "back", href: href("reviews") }, "All reviews"),
    h(
      "div",
      "page-head",
      h("h1", {}, titleOf(review)),
      h("span", "hint", `${timeAgo(review.time)} · ${costOf(review.usage)}`),
    ),
    h("p", "lead", withCode(review.summary)),
    h("ul", { class: "chips", "aria-label": "Reviewers" }, reviewers),
    review.failures.map((failure) => note("warning", withCode(sentence(failure)))),
    files.map((file) => fileView(file, findingsIn(file))),
    elsewhere.length > 0 && [
      h("h2", "label", "Not placed in the diff"),
      elsewhere.map((finding) => findingView(finding, true)),
    ],
    skipped.length > 0 && h("p", "hint", `Skipped: ${skipped.join(", ")}.`),
  ];
}
