import type { ReviewRequest } from "../api/types.ts";
import { maySend } from "../shell/hosted.ts";
import type { PageContext } from "../shell/page.ts";
import { fill, h } from "../ui/dom.ts";

const TARGETS = {
  uncommitted: "Uncommitted work",
  staged: "Staged changes",
  branch: "This branch",
  pr: "A pull request",
};

function field(label: string, control: HTMLElement): HTMLElement {
  return h("label", "field", label, control);
}

export function startForm(context: PageContext, start: (request: ReviewRequest) => Promise<void>): HTMLElement {
  const target = h(
    "select",
    {},
    Object.entries(TARGETS).map(([value, label]) => h("option", { value }, label)),
  );
  const base = h("input", { value: "main", required: true, size: "10" });
  const pull = h("input", { type: "number", min: "1", required: true });
  const instructions = h("input", { placeholder: "Optional" });
  const extra = h("div", "contents");
  const submit = h("button", "button primary", "Start review");
  const form = h("form", "fields", field("Review", target), extra, field("Look out for", instructions), submit);

  target.addEventListener("change", () =>
    fill(extra, target.value === "branch" && field("Against", base), target.value === "pr" && field("Number", pull)),
  );
  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (!(await maySend(context))) return;
    const request: ReviewRequest = { target: target.value as keyof typeof TARGETS, instructions: instructions.value };
    if (target.value === "branch") request.base = base.value.trim();
    if (target.value === "pr") request.pull = pull.valueAsNumber;
    await start(request);
  });
  return h("div", "card", form);
}
