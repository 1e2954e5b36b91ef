// Who reads the draft, what has been silenced, and the keys.
import { api } from "../api/routes.ts";
import type { Status } from "../api/types.ts";
import { button, MOD_KEY } from "../ui/buttons.ts";
import { openDialog } from "../ui/dialog.ts";
import { type Child, h } from "../ui/dom.ts";
import { withCode } from "../ui/notes.ts";
import type { Consent } from "./consent.ts";

function reader({ critic, modelHint }: Status, consent: Consent): Child {
  if (!critic.usesModel) return h("p", {}, "Built-in rules read your draft, on this machine. ", withCode(modelHint));
  const model = critic.model || critic.provider;
  if (!critic.hosted) return h("p", {}, `Built-in rules and ${model} read your draft, on this machine.`);
  const box = h("input", { type: "checkbox", checked: consent.given });
  box.addEventListener("change", () => consent.set(box.checked));
  return h("label", "choice", box, `Send drafts to ${critic.provider}, for ${model} to read`);
}

function assurance({ critic }: Status): string {
  if (!critic.usesModel || critic.strict) return "You see only the words of Gadfly’s rules, and your own.";
  return "A guard withholds a model’s words if they offer wording, but may miss some. With `gadfly.strict` you see none of them.";
}

function silenced(text: string, label: string, bringBack: () => Promise<unknown>): HTMLElement {
  const undo = async (): Promise<void> => {
    await bringBack();
    const dialog = row.closest("dialog");
    const neighbour = (row.nextElementSibling ?? row.previousElementSibling ?? dialog)?.querySelector("button");
    if (row.parentElement?.children.length === 1) row.parentElement.replaceWith(h("p", "hint", "None."));
    row.remove();
    neighbour?.focus();
  };
  const row = h("li", "row", h("span", {}, text), button(label, undo, "small"));
  return row;
}

function section(title: string, rows: HTMLElement[]): Child {
  return [h("h3", "label", title), rows.length > 0 ? h("ul", "rows", rows) : h("p", "hint", "None.")];
}

function keys(): HTMLElement {
  const pairs = [
    ["Next flag", "F8", `${MOD_KEY} ]`],
    ["Previous flag", "Shift F8", `${MOD_KEY} [`],
    ["Into the card, and back", "Tab", "Esc"],
    ["Ask about the whole draft", `${MOD_KEY} Enter`],
    ["Bold, italic", `${MOD_KEY} B`, `${MOD_KEY} I`],
    ["Find a file", `${MOD_KEY} K`],
  ];
  const entry = ([what, ...how]: string[]): Child => [
    h("dt", {}, what),
    h(
      "dd",
      {},
      how.map((key) => h("kbd", {}, key)),
    ),
  ];
  return h("dl", "keys", pairs.map(entry));
}

export async function openSettings(status: Status, path: string, consent: Consent, reread: () => void): Promise<void> {
  const [{ rules }, { dismissals }] = await Promise.all([api.rules(), api.dismissals()]);
  const muted = rules
    .filter((rule) => rule.muted)
    .map(({ id, rule }) => silenced(rule, "Unmute", () => api.setMuted(id, false).then(reread)));
  const dismissed = dismissals
    .filter(({ file }) => file === path)
    .map(({ id, quote }) => silenced(`“${quote}”`, "Restore", () => api.restore(id).then(reread)));
  void openDialog("Gadfly", () => [
    h("p", "lead", "It asks questions about your writing, and cannot change it."),
    reader(status, consent),
    h("p", "hint", withCode(assurance(status))),
    section("Muted rules", muted),
    section("Dismissed in this draft", dismissed),
    h("h3", "label", "Keys"),
    keys(),
  ]);
}
