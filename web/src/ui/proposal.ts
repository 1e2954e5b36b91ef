// A proposal's changes, to accept or reject one by one.
import { api } from "../api/routes.ts";
import type { Change, Proposal } from "../api/types.ts";
import { actions, button } from "./buttons.ts";
import { diffLine, numbered } from "./diff.ts";
import { type Child, fill, h } from "./dom.ts";
import { counted, sentence } from "./format.ts";
import { errorNote, note } from "./notes.ts";

export interface ProposalHost {
  /** Changes to any other file name theirs. */
  path: string;
  /** `changeId` is empty if nothing was written. */
  onSettled: (changeId: string, count: number) => void;
}

export function titleOf(change: Change, path: string): string {
  if (change.kind === "rename") return `Rename ${change.file} to ${change.newFile}`;
  if (change.kind !== "text") return `${change.kind === "create" ? "Create" : "Delete"} ${change.file}`;
  const first = change.hunks.flatMap(numbered).find((line) => line.kind !== "context");
  const place = change.section || `Line ${first?.new ?? first?.old ?? 1}`;
  return change.file === path ? place : `${change.file}: ${place}`;
}

/** In "Design > Parts > Cache", the outer sections give way when room is short. */
function heading(title: string): Child {
  const cut = title.lastIndexOf(" > ");
  return [
    cut > 0 && h("span", { class: "outer", title }, title.slice(0, cut)),
    h("span", {}, title.slice(Math.max(0, cut))),
  ];
}

function changeView(change: Change, box: HTMLInputElement, path: string): HTMLElement {
  return h(
    "div",
    "change",
    h("label", "change-head", box, heading(titleOf(change, path))),
    change.reason && h("p", "change-reason", sentence(change.reason)),
    change.hunks.map((hunk) => h("div", "diff brief", numbered(hunk).map(diffLine))),
  );
}

/** With `ticked`, it is shown again because the file has changed, and what was turned down stays so. */
export function showProposal(parent: HTMLElement, proposal: Proposal, host: ProposalHost, ticked?: number[]): void {
  const rows = proposal.changes.map((change, index) => {
    const box = h("input", { type: "checkbox", checked: !change.heldBack && (ticked?.includes(index) ?? true) });
    return { heldBack: change.heldBack, box, view: changeView(change, box, host.path) };
  });
  const viewsOf = (heldBack: boolean): HTMLElement[] =>
    rows.filter((row) => row.heldBack === heldBack).map((row) => row.view);
  const chosen = (): number[] => rows.flatMap((row, index) => (row.box.checked ? [index] : []));
  const problem = h("div");

  async function settle(accepted: number[]): Promise<void> {
    try {
      const result = await api.commit(proposal.id, accepted);
      if (!result.proposal) return host.onSettled(result.changeId ?? "", accepted.length);
      showProposal(parent, result.proposal, host, accepted);
    } catch (error) {
      if (accepted.length === 0) return host.onSettled("", 0);
      fill(problem, errorNote(error));
    }
  }

  const apply = button("", () => settle(chosen()), "primary");
  const relabel = (): void => {
    apply.textContent = `Apply ${counted(chosen().length, "change")}`;
    apply.disabled = chosen().length === 0;
  };
  for (const { box } of rows) box.addEventListener("change", relabel);
  relabel();
  fill(
    parent,
    ticked && note("warning", "The file changed meanwhile, so nothing was written. These are the changes now."),
    proposal.notices.map((notice) => note("info", sentence(notice))),
    viewsOf(false),
    viewsOf(true).length > 0 &&
      h(
        "div",
        { class: "held-back", role: "group", "aria-label": "Held back" },
        h("p", {}, h("strong", {}, "Held back."), " Written only if you tick it."),
        viewsOf(true),
      ),
    problem,
    actions(
      apply,
      button(rows.length > 1 ? "Reject all" : "Discard", () => settle([])),
    ),
  );
}
