// Edit: code and documents, changed by request and only where the marks allow.
import { bracketMatching } from "@codemirror/language";
import { type Extension, Prec } from "@codemirror/state";
import { keymap, lineNumbers } from "@codemirror/view";
import type { Range, TextFile } from "../api/types.ts";
import { openFile } from "../document/open-file.ts";
import type { PageContext } from "../shell/page.ts";
import { segmented } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { Conversation } from "./conversation.ts";
import { History } from "./history.ts";
import { markLayers } from "./marks.ts";
import { Outline } from "./outline.ts";
import { offerOnSelection } from "./suggestions.ts";

const TABS = { conversation: "Conversation", history: "History", outline: "Outline" };

export async function editPage(context: PageContext): Promise<void> {
  const extensions = (file: TextFile): Extension => [
    lineNumbers(),
    file.prose ? [] : bracketMatching(),
    markLayers,
    offerOnSelection(suggest),
    Prec.high(keymap.of([{ key: "Mod-Enter", run: focusRequest }])),
  ];
  const open = await openFile(context, "edit", extensions);
  if (!open) return;
  const outline = new Outline(open, context.stored);
  const history = new History(open);
  const conversation = new Conversation({ open, outline, history }, context);
  const tabs = segmented("Panel", TABS, "conversation", (tab) => {
    desk.setAttribute("data-tab", tab);
    if (tab === "history") void history.refresh();
  });
  const desk = h(
    "div",
    { class: "desk", "data-tab": "conversation" },
    h("div", `editor ${open.file.prose ? "document" : "code"}`, open.view.dom),
    h("div", "tabs", tabs),
    conversation.element,
    history.element,
    outline.element,
  );

  function suggest(words: Range): void {
    tabs.querySelector("button")?.click();
    void conversation.suggest(words);
  }

  function focusRequest(): boolean {
    tabs.querySelector("button")?.click();
    conversation.input.focus();
    return true;
  }

  fill(context.root, open.banners, desk);
  if (matchMedia("(hover: hover)").matches) conversation.input.focus();
  await outline.refresh();
}
