// Edit: code and documents, changed by request. What a model proposes waits in the text until it is accepted.
import { bracketMatching } from "@codemirror/language";
import { type Extension, Prec } from "@codemirror/state";
import { keymap, lineNumbers } from "@codemirror/view";
import type { TextFile } from "../api/types.ts";
import { openFile } from "../document/open-file.ts";
import type { PageContext } from "../shell/page.ts";
import { segmented } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { toastError } from "../ui/notes.ts";
import { Conversation } from "./conversation.ts";
import { History } from "./history.ts";
import { changesInText } from "./inline-changes.ts";
import { markLayers } from "./marks.ts";
import { Outline } from "./outline.ts";
import { selectionTools } from "./selection.ts";

const TABS = { conversation: "Conversation", history: "History", outline: "Outline" };

export async function editPage(context: PageContext): Promise<void> {
  const decide = (fate: "accepted" | "rejected") => () =>
    conversation.changes.decideAtCursor(fate)?.catch(toastError) !== undefined;
  const inConversation = (work: () => void) => (): void => {
    tabs.querySelector("button")?.click();
    work();
  };
  const extensions = (file: TextFile): Extension => [
    lineNumbers(),
    file.prose ? [] : bracketMatching(),
    markLayers,
    changesInText(file),
    selectionTools(
      inConversation(() => conversation.composer.input.focus()),
      inConversation(() => conversation.suggest()),
    ),
    Prec.high(
      keymap.of([
        { key: "F8", run: () => conversation.changes.step(1), shift: () => conversation.changes.step(-1) },
        { key: "Alt-Enter", run: decide("accepted"), shift: decide("rejected") },
      ]),
    ),
  ];
  const open = await openFile(context, "edit", extensions);
  if (!open) return;
  const outline = new Outline(open);
  const history = new History(open);
  const conversation = new Conversation(open, context);
  outline.onLock = () => void conversation.thread.refresh();
  const tabs = segmented("Panel", TABS, "conversation", (tab) => {
    desk.setAttribute("data-tab", tab);
    if (tab !== "outline") void (tab === "history" ? history : conversation.thread).refresh();
  });
  const desk = h(
    "div",
    { class: "desk", "data-tab": "conversation" },
    h("div", `editor ${open.file.prose ? "document" : "code"}`, open.view.dom),
    h("div", "tabs", tabs, conversation.clear),
    conversation.element,
    history.element,
    outline.element,
  );
  fill(context.root, open.banners, desk);
  if (matchMedia("(hover: hover)").matches) conversation.composer.input.focus();
  await Promise.all([conversation.thread.refresh(), outline.start()]);
}
