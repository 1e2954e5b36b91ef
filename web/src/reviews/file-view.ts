// One file of a review. Its lines are drawn when it nears the screen, and the rest of its text is fetched if it stays.
import { api } from "../api/routes.ts";
import type { Finding, ReviewedFile } from "../api/types.ts";
import { button } from "../ui/buttons.ts";
import { styled } from "../ui/code.ts";
import { SIGNS } from "../ui/diff.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { counted } from "../ui/format.ts";
import type { FindingCard } from "./finding.ts";
import { type Line, linesOf } from "./lines.ts";

/** Beyond this, a file without findings starts folded. */
const LINES_UNFOLDED = 400;
const LINES_A_STEP = 20;
const LINES_AROUND_FINDING = 2;
const FETCH_AFTER_MS = 150;

export interface ShownFile extends Omit<ReviewedFile, "status"> {
  /** A finding may be in a file that the change leaves alone. */
  status: ReviewedFile["status"] | "unchanged";
}

function covers({ side, lineStart, lineEnd }: Finding, line: Line, around = 0): boolean {
  const number = line[side];
  return (
    number !== null && lineStart !== null && number >= lineStart - around && number <= (lineEnd ?? lineStart) + around
  );
}

/** Marks on nearly all of a line would say no more than its own colour. */
function changedWords({ words = [], text }: Line) {
  const marked = words.reduce((sum, { from, to }) => sum + to - from, 0);
  return marked < 0.8 * text.trim().length ? words.map((range) => ({ ...range, style: "word" })) : [];
}

/** What has changed, where the lines do not show it. */
function unseenChange({ hunks, status }: ShownFile): string {
  const side = (kind: string): string =>
    hunks.flatMap(({ lines }) => lines.map((line) => (line.kind === kind ? "" : `${line.text}\n`))).join("");
  if (status === "unchanged") return "";
  if (hunks.length > 0) return side("added") === side("removed") ? "Only line endings have changed." : "";
  if (status === "added" || status === "deleted") return "The file is empty.";
  return status === "modified" ? "Only its permissions have changed." : "No line has changed.";
}

export function sizeOf({ hunks }: Pick<ReviewedFile, "hunks">): HTMLElement {
  const count = (kind: string): number =>
    hunks.flatMap(({ lines }) => lines).filter((line) => line.kind === kind).length;
  const [added, removed] = [count("added"), count("removed")];
  return h(
    "span",
    "size",
    added > 0 && h("span", "plus", `+${added}`),
    removed > 0 && h("span", "minus", `−${removed}`),
  );
}

export class FileView {
  readonly element: HTMLDetailsElement;
  readonly file: ShownFile;
  readonly cards: FindingCard[];
  private readonly reviewId: string;
  private readonly body = h("div", "diff undrawn");
  private readonly revealed = new Set<Line>();
  private lines: Line[] | null = null;
  private fetched: Promise<void> | null = null;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(reviewId: string, file: ShownFile, cards: FindingCard[]) {
    this.reviewId = reviewId;
    this.file = file;
    this.cards = cards;
    const size = file.hunks.reduce((sum, hunk) => sum + hunk.lines.length + 1, 1);
    const head = h(
      "summary",
      {},
      h(
        "span",
        "name",
        file.oldFile && file.oldFile !== file.file && h("span", "hint", `${file.oldFile} → `),
        file.file,
      ),
      file.status !== "modified" && h("span", "badge", file.status),
      cards.length > 0 && h("span", "hint", counted(cards.length, "finding")),
      sizeOf(file),
    );
    const open = cards.length > 0 || (size <= LINES_UNFOLDED && file.status !== "deleted");
    this.element = h("details", { class: "file", open }, head, this.body);
    this.body.style.setProperty("--lines", String(size));
    this.element.addEventListener("toggle", () => this.element.open && !open && this.setNear(true));
  }

  setNear(isNear: boolean): void {
    clearTimeout(this.timer);
    if (!isNear || !this.element.open) return;
    if (!this.lines) this.draw();
    this.timer = setTimeout(() => this.fetch(), FETCH_AFTER_MS);
  }

  unfold(): void {
    this.element.open = true;
    this.setNear(true);
  }

  /** Without the whole text the hunks still stand, and a finding outside them shows its own quote. */
  private fetch(): void {
    const { file, status, hunks, language } = this.file;
    if (status === "added" || status === "deleted" || (hunks.length === 0 && this.cards.length === 0)) return;
    this.fetched ??= api.reviewedText(this.reviewId, file).then(
      (whole) => {
        this.lines = linesOf(hunks, whole.text, whole.language || language);
        this.draw();
      },
      () => {},
    );
  }

  private draw(): void {
    this.lines ??= linesOf(this.file.hunks, null, this.file.language);
    const { lines, cards } = this;
    const homeOf = ({ finding }: FindingCard) =>
      lines.find((line) => line[finding.side] === (finding.lineEnd ?? finding.lineStart));
    const homes = Map.groupBy(cards, homeOf);
    const rows: Child[] = [];
    let hidden: Line[] = [];
    for (const [index, line] of lines.entries()) {
      if (
        line.between &&
        !this.revealed.has(line) &&
        !cards.some(({ finding }) => covers(finding, line, LINES_AROUND_FINDING))
      ) {
        hidden.push(line);
        continue;
      }
      const skips = (line.new ?? 0) > (lines[index - 1]?.new ?? (index > 0 ? Number.NaN : 0)) + 1;
      rows.push(
        (hidden.length > 0 || skips) && this.gap(hidden),
        this.row(line),
        homes.get(line)?.map((card) => card.at("its line")),
      );
      hidden = [];
    }
    rows.push(
      hidden.length > 0 && this.gap(hidden),
      homes.get(undefined)?.map((card) => card.at("no line")),
    );
    const focused = document.activeElement;
    const unseen = unseenChange(this.file);
    fill(this.body, unseen && h("p", "gap hint", unseen), rows);
    this.body.classList.remove("undrawn");
    if (focused instanceof HTMLElement && this.body.contains(focused)) focused.focus({ preventScroll: true });
  }

  private row(line: Line): HTMLElement {
    const flagged = this.cards.some(({ finding }) => covers(finding, line));
    return h(
      "div",
      `diff-line ${line.kind}${flagged ? " flagged" : ""}`,
      h("span", "number old", String(line.old ?? "")),
      h("span", "number new", String(line.new ?? "")),
      h("span", "sign", SIGNS[line.kind]),
      h("span", "text", styled(line.text, line.colours, changedWords(line))),
    );
  }

  private gap(hidden: Line[]): HTMLElement {
    const reveal = (label: string, lines: Line[]): HTMLElement => {
      const show = (): void => {
        const place = [...this.body.children].indexOf(element);
        for (const line of lines) this.revealed.add(line);
        this.draw();
        const nearby = [...this.body.children].slice(place).find((row) => row.matches(".gap"));
        (nearby?.querySelector("button") ?? this.element.querySelector("summary"))?.focus({ preventScroll: true });
      };
      return button(label, show, "plain small");
    };
    const isLong = hidden.length > LINES_A_STEP;
    const element = h(
      "div",
      "gap",
      isLong && hidden[0] !== this.lines?.[0] && reveal(`↓ Next ${LINES_A_STEP}`, hidden.slice(0, LINES_A_STEP)),
      isLong &&
        hidden.at(-1) !== this.lines?.at(-1) &&
        reveal(`↑ Previous ${LINES_A_STEP}`, hidden.slice(-LINES_A_STEP)),
      hidden.length > 0 ? reveal(`Show ${counted(hidden.length, "unchanged line")}`, hidden) : h("span", "hint", "⋯"),
    );
    return element;
  }
}
