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
  toggleList: () => void;
  /** After a pause in changes to the text or its flags. */
  onCount: () => void;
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
  private readonly coverage = h("span", "coverage");
  private readonly actions: StatusBarActions;
  private readonly stepper: HTMLElement;
  private readonly reader: HTMLElement;
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(view: EditorView, mode: Mode, actions: StatusBarActions) {
    this.view = view;
    this.actions = actions;
    const list = button(this.flags, actions.toggleList, "plain small");
    list.title = "List every flag, with the key to the colours";
    this.stepper = h(
      "span",
      "stepper",
      list,
      iconButton("up", "Previous flag (Shift F8)", () => stepToFlag(view, -1)),
      iconButton("down", "Next flag (F8)", () => stepToFlag(view, 1)),
    );
    this.reader = button("", actions.openSettings, "plain small reader");
    const ask = button("Ask Gadfly", actions.ask, "small");
    ask.title = `Read the whole draft now (${MOD_KEY} Enter)`;
    const modes = segmented("When Gadfly reads", { live: "Live", quiet: "Quiet" }, mode, actions.setMode);
    this.element = h(
      "div",
      "status-bar",
      this.words,
      this.remark,
      this.coverage,
      this.stepper,
      modes,
      ask,
      this.reader,
    );
    this.count();
  }

  countSoon(): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      this.count();
      this.actions.onCount();
    }, COUNT_AFTER_MS);
  }

  showReader(name: string): void {
    this.reader.replaceChildren(h("span", {}, name));
    this.reader.title = "Gadfly’s settings";
  }

  showBusy(busy: boolean): void {
    this.reader.classList.toggle("busy", busy);
  }

  showNotice(notice: string): void {
    retitle(this.remark, sentence(notice));
    this.remark.title = sentence(notice);
  }

  /** Silent once the model has read everything. */
  showCoverage(share: number): void {
    const read =
      share > 0 ? `The model has read ${Math.max(1, Math.floor(share * 100))}%` : "The model has not read this yet";
    retitle(this.coverage, share < 1 ? read : "");
    this.coverage.title = "The rest has only the built-in rules’ flags. Ask Gadfly reads it all.";
  }

  private count(): void {
    const { size } = this.view.state.field(flagField);
    retitle(this.words, counted(wordCount(this.view.state.doc), "word"));
    retitle(this.flags, counted(size, "flag"));
    this.stepper.classList.toggle("none", size === 0);
  }
}
