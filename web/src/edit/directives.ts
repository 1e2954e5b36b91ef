// Offers to carry out the directives that are typed in the text. The server decides which of them are real.
import type { Text } from "@codemirror/state";
import type { OpenFile } from "../document/open-file.ts";
import { button } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { counted } from "../ui/format.ts";

const COUNT_AFTER_MS = 400;
const ORDER = /^\s*[^\s\w]+\s*(?:MODIFY THIS|DELETE THIS|ADD NEW CODE BELOW|REWRITE ENTIRE PATTERN)\b/;

function countDirectives(text: Text): number {
  let count = 0;
  for (const line of text.iterLines()) if (ORDER.test(line)) count += 1;
  return count;
}

/** Empty while there are none. */
export function directivesOffer(open: OpenFile, run: () => unknown): HTMLElement {
  const element = h("div", "directives");
  let timer: ReturnType<typeof setTimeout> | undefined;
  let shown = 0;
  const show = (): void => {
    const count = countDirectives(open.view.state.doc);
    if (count === shown) return;
    shown = count;
    fill(element, count > 0 && button(`Carry out ${counted(count, "typed directive")}`, run, "small"));
  };
  open.onUpdate(({ docChanged }) => {
    if (!docChanged) return;
    clearTimeout(timer);
    timer = setTimeout(show, COUNT_AFTER_MS);
  });
  show();
  return element;
}
