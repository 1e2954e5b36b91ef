// What a review says of itself: what it covered, who read it, and what went wrong.
import { api } from "../api/routes.ts";
import type { Review, Reviewer, ReviewHeading } from "../api/types.ts";
import { href } from "../shell/route.ts";
import { actions, button, copy } from "../ui/buttons.ts";
import { type Child, download, h } from "../ui/dom.ts";
import { costOf, counted, sentence, timeAgo } from "../ui/format.ts";
import { note, withCode } from "../ui/notes.ts";

type Summary = Omit<ReviewHeading, "findingCount">;

const short = (commit: string): HTMLElement => h("code", { title: commit }, commit.slice(0, 7));

export function titleOf({ title }: Summary): string {
  return sentence(title).replace(/\.$/, "");
}

export function commitOf({ branch, head }: Summary): Child {
  return [branch && `${branch} `, head && ["at ", short(head), " · "]];
}

export function shortfallOf({ stopped, complete, failures }: Summary): string {
  if (stopped) return "Stopped";
  if (!complete) return "Incomplete";
  return failures.length > 0 ? `${counted(failures.length, "reviewer")} failed` : "";
}

function reviewerChip({ name, model, ok, findings, error }: Reviewer): HTMLElement {
  const outcome = ok ? counted(findings, "finding") : error?.kind === "cancelled" ? "stopped" : "failed";
  const label = name === "builtin" ? "Built-in checks" : name;
  return h("li", { class: `chip ${ok ? "" : "failed"}`, title: model }, h("strong", {}, label), outcome);
}

export function reviewHead(review: Review): Child {
  const { id, base, head, since } = review;
  const report = async (): Promise<string> => (await api.reviewReport(id)).markdown;
  const outdated = review.findings.filter((finding) => finding.outdated && !finding.applied).length;
  return [
    h("a", { class: "back", href: href("reviews") }, "All reviews"),
    h(
      "div",
      "page-head",
      h("h1", {}, titleOf(review)),
      actions(
        button("Copy as Markdown", async () => copy(await report()), "small"),
        button("Download", async () => download(`review-${id}.md`, await report()), "small"),
      ),
    ),
    h(
      "p",
      "hint facts",
      commitOf(review),
      base && [head ? "against " : "On top of ", short(base), " · "],
      since && ["reviewed before at ", short(since), " · "],
      timeAgo(review.time),
      (review.usage.calls > 0 || review.failures.length === 0) && ` · ${costOf(review.usage)}`,
    ),
    h("p", "lead", withCode(review.summary)),
    h("ul", { class: "chips", "aria-label": "Reviewers" }, review.reviewers.map(reviewerChip)),
    review.failures.map((failure) => note("warning", withCode(sentence(failure)))),
    outdated > 0 &&
      note("info", `The code of ${counted(outdated, "finding")} has changed since. The diff is as it was reviewed.`),
  ];
}
