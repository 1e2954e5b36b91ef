// One finding: what is wrong, the evidence, who says so, and what to do about it.
import { api } from "../api/routes.ts";
import type { Finding, Verdict, Verification } from "../api/types.ts";
import { href } from "../shell/route.ts";
import { actions, button, copy } from "../ui/buttons.ts";
import { styled, syntaxStyles } from "../ui/code.ts";
import { SIGNS } from "../ui/diff.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { lineRange, listed, sentence } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { markdown } from "../ui/markdown.ts";
import { errorNote, toastError, withCode } from "../ui/notes.ts";
import { showProposal } from "../ui/proposal.ts";

const OUTCOMES = { confirmed: "Confirmed by", refuted: "Refuted by", undecided: "Could not be checked by" } as const;

export interface FindingHost {
  languageOf: (file: string) => string;
  /** The branch was reviewed before, so it tells something that a finding is new. */
  hasPast: boolean;
  /** For rejections, by the finding's id. */
  reasons: Map<string, string>;
}

export function placeOf({ file, lineStart }: Pick<Finding, "file" | "lineStart">): string {
  return lineStart ? `${file}:${lineStart}` : file;
}

function whoFound({ sources }: Finding): string {
  const names = [...new Set(sources.map(({ provider }) => (provider === "builtin" ? "a built-in check" : provider)))];
  return names.length > 1 ? `${listed(names)} agree` : `found by ${names.join("")}`;
}

function asText(finding: Finding): string {
  const { severity, description, failure, suggestion } = finding;
  return [`${placeOf(finding)} (${severity}): ${description}`, failure, suggestion].filter(Boolean).join("\n\n");
}

function ownWords({ sources }: Finding): Child {
  const items = sources.map(({ provider, description }) =>
    h("li", {}, h("strong", {}, provider), markdown(description)),
  );
  return sources.length > 1 && h("details", {}, h("summary", {}, "In each reviewer’s words"), h("ul", {}, items));
}

function codeRows(code: string, language: string, kind: "context" | "removed" | "added", first?: number): Child {
  const row = (text: string, index: number): HTMLElement =>
    h(
      "div",
      `diff-line ${kind}`,
      first !== undefined && h("span", "number", String(first + index)),
      h("span", "sign", SIGNS[kind]),
      h("span", "text", styled(text, syntaxStyles(text, language))),
    );
  const lines = code.replace(/\r?\n$/, "").split(/\r?\n/);
  return code !== "" && lines.map(row);
}

function snippet(title: string, rows: Child): HTMLElement {
  return h("figure", "snippet", h("figcaption", {}, title), h("div", "diff", rows));
}

function evidenceView({ outcome, provider, reason, evidence }: Verification, host: FindingHost): HTMLElement {
  return h(
    "div",
    `verification ${outcome}`,
    h("p", {}, h("strong", {}, `${OUTCOMES[outcome]} ${provider}.`), " ", withCode(reason)),
    evidence.map((one) =>
      snippet(placeOf(one), codeRows(one.quote, host.languageOf(one.file), "context", one.lineStart)),
    ),
  );
}

export class FindingCard {
  readonly element: HTMLElement;
  readonly finding: Finding;
  /** Its marks again, for the list of findings. */
  readonly marksInList: HTMLElement = h("span", "marks");
  private readonly host: FindingHost;
  private readonly marks = h("span", "marks");
  private readonly quote = h("div");
  private readonly fix = h("div", "proposal");
  private readonly rejection = h("div");
  private readonly verdicts: Record<Verdict, HTMLElement> = {
    accepted: button("Accept", () => this.judge("accepted"), "small"),
    rejected: button("Reject", () => this.judge("rejected"), "small"),
  };
  private readonly fixButton = button("Apply fix…", () => this.propose(), "primary small");

  constructor(finding: Finding, host: FindingHost) {
    this.finding = finding;
    this.host = host;
    this.element = h("article", { class: `finding ${finding.severity}`, tabindex: "-1" });
    this.verdicts.accepted.title = "It is right. That counts in its reviewers’ favour, and changes no file";
    this.verdicts.rejected.title = "It is wrong. Later reviews leave it out";
    this.showState();
  }

  /** Away from its line, it shows its own code. */
  at(place: "its line" | "no line"): HTMLElement {
    const { file, quote, lineStart } = this.finding;
    if (!this.element.hasChildNodes()) this.draw();
    const rows = codeRows(quote, this.host.languageOf(file), "context", lineStart ?? undefined);
    fill(this.quote, place === "no line" && (file || quote) && snippet(placeOf(this.finding), rows));
    return this.element;
  }

  private draw(): void {
    const { finding } = this;
    const { lineStart, lineEnd, side, severity, category, failure, suggestion, reason, verification } = finding;
    const lines = lineStart && `${side === "old" ? "removed " : ""}${lineRange(lineStart, lineEnd ?? lineStart)}`;
    const isBuiltin = finding.sources.some(({ provider }) => provider === "builtin");
    const part = (title: string, text: string): Child =>
      text && h("div", "part", h("strong", {}, title), markdown(text));
    fill(
      this.element,
      h(
        "p",
        "finding-head",
        h("span", "badge", severity),
        h("span", "hint", [category, lines, whoFound(finding)].filter(Boolean).join(" · ")),
        this.marks,
      ),
      h("div", "description", markdown(finding.description)),
      this.quote,
      reason && h("p", "hint", sentence(reason)),
      part("How it fails", failure),
      part("What to do", suggestion),
      verification
        ? evidenceView(verification, this.host)
        : !isBuiltin && h("p", "hint", "No second pass has checked this."),
      ownWords(finding),
      this.fix,
      actions(
        this.fixButton,
        Object.values(this.verdicts),
        button("Copy", () => copy(asText(finding)), "plain small"),
      ),
      this.rejection,
    );
    this.showFix();
  }

  private showState(): void {
    const { status, outdated, applied, verdict } = this.finding;
    const marks = [
      status === "resolved" ? "Resolved" : this.host.hasPast && (status === "new" ? "New" : "Still open"),
      applied ? "Fixed" : outdated && "Outdated",
      verdict && (verdict === "accepted" ? "Accepted" : "Rejected"),
    ];
    for (const place of [this.marks, this.marksInList]) {
      fill(
        place,
        marks.map((mark) => mark && h("span", `mark ${mark.toLowerCase()}`, mark)),
      );
    }
    this.element.classList.toggle("rejected", verdict === "rejected");
    for (const [name, choice] of Object.entries(this.verdicts)) choice.ariaPressed = String(name === verdict);
    fill(
      this.rejection,
      verdict === "rejected" && [
        h("p", "hint", "Later reviews leave this out. Press Reject again to take that back."),
        this.reasonForm(),
      ],
    );
  }

  private async judge(verdict: Verdict): Promise<void> {
    const { finding } = this;
    finding.verdict = (await api.setVerdict(finding.id, verdict === finding.verdict ? null : verdict)).verdict;
    this.host.reasons.delete(finding.id);
    this.showState();
    this.rejection.querySelector("input")?.focus();
  }

  private reasonForm(): HTMLElement {
    const { id } = this.finding;
    const why = h("input", {
      value: this.host.reasons.get(id),
      placeholder: "Why is it wrong? Optional",
      "aria-label": "Why it is wrong",
    });
    const outcome = h("div");
    const form = h("form", "why", actions(why, h("button", "button", "Tell later reviewers")), outcome);
    const told = (): void => {
      fill(outcome, why.value.trim() && h("p", "outcome", icon("check"), "Later reviewers are told."));
      this.element.focus({ preventScroll: true });
    };
    form.addEventListener("submit", (event) => {
      event.preventDefault();
      api.setVerdict(id, "rejected", why.value).then(told, (error) => fill(outcome, errorNote(error)));
    });
    return form;
  }

  private showFix(changeId = ""): void {
    const { id, file, quote, replacement, applied, outdated, status } = this.finding;
    const language = this.host.languageOf(file);
    const isOffered = replacement !== null && !applied && !outdated && status !== "resolved";
    // The server writes no dotfile.
    const isHidden = /(^|\/)\./.test(file);
    const undo = async (): Promise<void> => {
      await api.revert(changeId, "undo");
      this.settled("");
    };
    this.fixButton.hidden = !isOffered || isHidden;
    const toHistory = h(
      "a",
      { class: "button plain small", href: href("edit", file) },
      "Undo it in the file’s History",
    );
    const rows = [codeRows(quote, language, "removed"), codeRows(replacement ?? "", language, "added")];
    fill(
      this.fix,
      (isOffered || applied) && snippet("Suggested fix", rows),
      isOffered && isHidden && h("p", "hint", withCode(`To apply it, run \`stet review fix ${id}\`.`)),
      applied &&
        h(
          "p",
          "outcome",
          icon("check"),
          "The fix is applied.",
          changeId ? button("Undo", undo, "plain small") : !isHidden && toHistory,
        ),
    );
  }

  private settled(changeId: string): void {
    // To apply a fix is to agree with the finding.
    if (changeId && !this.finding.verdict) this.judge("accepted").catch(toastError);
    this.finding.applied = changeId !== "";
    this.showState();
    this.showFix(changeId);
    (this.fix.querySelector("button") ?? this.fixButton).focus();
  }

  private async propose(): Promise<void> {
    try {
      const host = { path: this.finding.file, onSettled: (changeId: string) => this.settled(changeId) };
      showProposal(this.fix, await api.proposeFix(this.finding.id), host);
      this.fixButton.hidden = true;
      this.fix.querySelector("button")?.focus();
    } catch (error) {
      fill(this.fix, errorNote(error));
    }
  }
}
