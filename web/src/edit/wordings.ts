// Other wordings for the selected words. One lands only on those very words, however much is typed meanwhile.
import type { Suggestion, ThreadTurn } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import { button } from "../ui/buttons.ts";
import { h } from "../ui/dom.ts";
import { previewWording } from "./marks.ts";
import type { Thread } from "./thread.ts";

export function wordingsList({ id, wordings }: ThreadTurn, { view }: OpenFile, thread: Thread): HTMLElement {
  const choose = async (indexes: number[]): Promise<void> => {
    previewWording(view, "");
    await thread.decide(id, indexes, indexes.length > 0 ? "accepted" : "rejected");
    view.focus();
  };
  const choice = ({ text, category, explanation }: Suggestion, index: number): HTMLElement => {
    const label = [h("span", "wording", text), h("span", "hint", [category, explanation].filter(Boolean).join(" · "))];
    const element = button(label, () => choose([index]), "suggestion");
    for (const event of ["pointerenter", "focus"]) element.addEventListener(event, () => previewWording(view, text));
    for (const event of ["pointerleave", "focusout"]) element.addEventListener(event, () => previewWording(view, ""));
    return element;
  };
  return h(
    "div",
    "suggestions",
    wordings.map(choice),
    button("Keep my words", () => choose([]), "plain small"),
  );
}
