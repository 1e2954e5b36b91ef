// Write: a draft, and Gadfly's questions about it. Nothing on this page can insert prose.
import { placeholder } from "@codemirror/view";
import { openFile } from "../document/open-file.ts";
import type { PageContext } from "../shell/page.ts";
import { href } from "../shell/route.ts";
import { fill, h } from "../ui/dom.ts";
import { emptyState } from "../ui/notes.ts";
import { emphasisKeys } from "./emphasis.ts";
import { Gadfly } from "./gadfly.ts";
import { reflow } from "./reflow.ts";

function notProse(path: string): HTMLElement {
  return emptyState(
    "Write is for prose",
    h("p", {}, `Gadfly reads documents and plain text, and ${path} is neither.`),
    h(
      "div",
      "actions",
      h("a", { class: "button primary", href: href("files") }, "Choose a draft"),
      h("a", { class: "button", href: href("edit", path) }, "Open it in Edit"),
    ),
  );
}

export async function writePage(context: PageContext): Promise<void> {
  const open = await openFile(context, "write", ({ language }) => [
    placeholder("Start writing. Gadfly will ask questions."),
    reflow,
    language === "markdown" ? emphasisKeys : [],
  ]);
  if (!open) return;
  if (!open.file.prose) return fill(context.root, notProse(open.file.path));
  const gadfly = new Gadfly(open, context);
  const desk = h("div", "writing-desk", gadfly.list.element, h("div", "editor prose", open.view.dom));
  fill(context.root, open.banners, gadfly.consent.banner, desk, gadfly.failure, gadfly.bar.element);
  open.view.focus();
  gadfly.start();
}
