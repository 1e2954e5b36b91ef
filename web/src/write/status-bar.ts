// The line under the draft.
import type { EditorView } from "@codemirror/view";
import { button, iconButton, MOD_KEY, segmented } from "../ui/buttons.ts";
import { h } from "../ui/dom.ts";
import { counted, sentence } from "../ui/format.ts";
import { stepToFlag } from "./card.ts";
import { flagField } from "./flags.ts";
import { wordCount } from "./word-count.ts";

const COUNT_AFTER_MS = 200;

export type Mode = "live" | "quiet";

export interface StatusBarActions {
  setMode: (mode: Mode) => void;
  ask: () => void;
  openSettings: () => Promise<void>;
}

/** Setting even the same text would have the bar laid out and painted again. */
function retitle(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export class StatusBar {
  readonly element: HTMLElement;
  private readonly view: EditorView;
  private readonly words = h("span", "words");
  private readonly remark = h("span", { class: "remark", role: "status" });
  private readonly flags = h("span", "flag-count");
  private readonly stepper: HTMLElement;
  private readonly reader: HTMLElement;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(view: EditorView, mode: Mode, actions: StatusBarActions) {
    this.view = view;
    this.stepper = h(
      "span",
      "stepper",
      this.flags,
      iconButton("up", "Previous flag (Shift F8)", () => stepToFlag(view, -1)),
      iconButton("down", "Next flag (F8)", () => stepToFlag(view, 1)),
    );
    this.reader = button("", actions.openSettings, "plain small reader");
    const ask = button("Ask Gadfly", actions.ask, "small");
    ask.title = `Read the whole draft now (${MOD_KEY} Enter)`;
    const modes = segmented("When Gadfly reads", { live: "Live", quiet: "Quiet" }, mode, actions.setMode);
    this.element = h("div", "status-bar", this.words, this.remark, this.stepper, modes, ask, this.reader);
    this.count();
  }

  countSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.count(), COUNT_AFTER_MS);
  }

  showReader(name: string): void {
    this.reader.replaceChildren(h("span", {}, name));
    this.reader.title = "Gadfly’s settings";
  }

  showActivity(busy: boolean, remark: string): void {
    this.reader.classList.toggle("busy", busy);
    if (busy || this.remark.title === sentence(remark)) return;
    this.remark.textContent = this.remark.title = sentence(remark);
  }

  private count(): void {
    const { size } = this.view.state.field(flagField);
    retitle(this.words, counted(wordCount(this.view.state.doc), "word"));
    retitle(this.flags, counted(size, "flag"));
    this.stepper.toggleAttribute("hidden", size === 0);
  }
}
