// One finding: what is wrong, who says so, and what to do about it.
import { api } from "../api/routes.ts";
import type { Finding, Verdict } from "../api/types.ts";
import { actions, button } from "../ui/buttons.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { lineRange, listed, sentence } from "../ui/format.ts";
import { icon } from "../ui/icons.ts";
import { errorNote, withCode } from "../ui/notes.ts";
import { showProposal } from "../ui/proposal.ts";

function whoFound({ sources }: Finding): string {
  const names = [...new Set(sources.map(({ provider }) => provider))];
  return names.length > 1 ? `${listed(names)} agree` : `found by ${names.join("")}`;
}

function ownWords({ sources }: Finding): Child {
  const items = sources.map(({ provider, description }) =>
    h("li", {}, h("strong", {}, provider), " ", withCode(description)),
  );
  return sources.length > 1 && h("details", {}, h("summary", {}, "In each reviewer’s words"), h("ul", {}, items));
}

function verdictButtons(finding: Finding, card: HTMLElement): HTMLElement[] {
  let current = finding.verdict;
  const choices = {
    accepted: button("Accept", () => give("accepted"), "small"),
    rejected: button("Reject", () => give("rejected"), "small"),
  };
  function show(): void {
    card.classList.toggle("rejected", current === "rejected");
    for (const [verdict, choice] of Object.entries(choices)) choice.ariaPressed = String(verdict === current);
  }
  async function give(verdict: Verdict): Promise<void> {
    current = (await api.setVerdict(finding.id, verdict === current ? null : verdict)).verdict;
    show();
  }
  show();
  return Object.values(choices);
}

function fixButton(finding: Finding, place: HTMLElement): HTMLElement {
  const settled = (changeId: string): void => {
    const undo = async (): Promise<void> => {
      await api.revert(changeId, "undo");
      settled("");
    };
    fix.hidden = changeId !== "";
    fill(
      place,
      changeId && h("p", "outcome", icon("check"), "The fix is applied.", button("Undo", undo, "plain small")),
    );
    (place.querySelector("button") ?? fix).focus();
  };
  const propose = async (): Promise<void> => {
    try {
      showProposal(place, await api.proposeFix(finding.id), {
        path: finding.file,
        onSettled: settled,
      });
    } catch (error) {
      fill(place, errorNote(error));
    }
  };
  const fix = button("Apply fix…", propose, "small");
  return fix;
}

export function findingView(finding: Finding, withFile = false): HTMLElement {
  const { file, lineStart, lineEnd, severity, category } = finding;
  const place = [withFile && file, lineStart && lineRange(lineStart, lineEnd ?? lineStart)].filter(Boolean).join(", ");
  const card = h("article", `finding ${severity}`);
  const fix = h("div", "proposal");
  fill(
    card,
    h(
      "p",
      "finding-head",
      h("span", "badge", severity),
      h("span", "hint", [category, place, whoFound(finding)].filter(Boolean).join(" · ")),
    ),
    h("p", "description", withCode(finding.description)),
    finding.suggestion && h("p", "advice", withCode(finding.suggestion)),
    finding.reason && h("p", "hint", sentence(finding.reason)),
    ownWords(finding),
    actions(verdictButtons(finding, card), finding.replacement !== null && fixButton(finding, fix)),
    fix,
  );
  return card;
}
