// Gadfly, attached to one open draft.
import { type Extension, Prec, StateEffect } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { api } from "../api/routes.ts";
import type { GadflyAnnotation } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import type { PageContext } from "../shell/page.ts";
import { preferences } from "../shell/storage.ts";
import { button } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { sentence } from "../ui/format.ts";
import { toast, withCode } from "../ui/notes.ts";
import { Analyzer, DEBOUNCE_MS, type Outcome } from "./analyzer.ts";
import { askWorker } from "./ask-worker.ts";
import { flagCards } from "./card.ts";
import { Consent } from "./consent.ts";
import { FlagList } from "./flag-list.ts";
import { dropFlags, flagField } from "./flags.ts";
import { flagHighlights } from "./highlights.ts";
import { openSettings } from "./settings.ts";
import { type Mode, StatusBar } from "./status-bar.ts";

export class Gadfly {
  readonly consent: Consent;
  readonly bar: StatusBar;
  readonly list: FlagList;
  readonly failure: HTMLElement = h("div", { role: "status" });
  /** A browser has six connections to a server. So that slow model calls never take them all, tabs take turns. */
  private readonly otherTabs = new BroadcastChannel("gadfly");
  private scrollTimer: ReturnType<typeof setTimeout> | undefined;
  private readonly open: OpenFile;
  private readonly context: PageContext;
  private readonly analyzer: Analyzer;

  constructor(open: OpenFile, context: PageContext) {
    this.open = open;
    this.context = context;
    open.view.dispatch({ effects: StateEffect.appendConfig.of(this.extensions()) });
    this.list = new FlagList(open.view);
    this.consent = new Consent(context.status.critic, context.stored, () => this.onConsent());
    this.analyzer = new Analyzer({
      noteId: open.file.path,
      editor: open.view,
      ask: (question, watcher) => {
        if (!question.builtinOnly) this.otherTabs.postMessage("asking");
        return askWorker(question, watcher);
      },
      mayUseModel: () => this.consent.check(),
      onBusy: (busy) => this.bar.showBusy(busy),
      onOutcome: (outcome) => this.showOutcome(outcome),
    });
    this.bar = new StatusBar(open.view, preferences.get<Mode>("gadfly", "live"), {
      setMode: (mode) => this.setMode(mode),
      ask: () => this.askAboutAll(),
      toggleList: () => this.list.toggle(),
      onCount: () => this.list.refresh(),
      openSettings: () => openSettings(context.status, open.file.path, this.consent, () => this.reread()),
    });
    open.onUpdate(({ docChanged, changes, state, startState }) => {
      if (docChanged && !context.signal.aborted) this.analyzer.noteChange(changes);
      if (docChanged || state.field(flagField) !== startState.field(flagField)) this.bar.countSoon();
    });
    this.otherTabs.onmessage = () => this.analyzer.yieldModel();
    open.view.scrollDOM.addEventListener("scroll", () => this.catchUpSoon(), { passive: true });
    addEventListener("focus", () => this.catchUpSoon(), { signal: context.signal });
    context.signal.addEventListener("abort", () => {
      clearTimeout(this.scrollTimer);
      this.analyzer.stop();
      this.otherTabs.close();
    });
  }

  start(): void {
    this.showReader();
    this.setMode(preferences.get<Mode>("gadfly", "live"));
  }

  private extensions(): Extension {
    const ask = (): boolean => {
      this.askAboutAll();
      return true;
    };
    return [
      flagField,
      flagHighlights(),
      flagCards({ dismiss: (flag) => this.dismiss(flag), mute: (flag) => this.mute(flag) }),
      Prec.high(keymap.of([{ key: "Mod-Enter", run: ask }])),
    ];
  }

  private setMode(mode: Mode): void {
    preferences.set("gadfly", mode);
    this.analyzer.quiet = mode === "quiet";
    if (mode === "live") {
      this.reread();
    } else {
      this.analyzer.stop();
      this.open.view.dispatch({ effects: dropFlags.of(() => true) });
    }
  }

  /** A model marks only what is on screen, so that opening a book costs a few calls and not hundreds. */
  private reread(): void {
    if (!this.context.signal.aborted) void this.analyzer.read([this.open.view.viewport]);
  }

  private catchUpSoon(): void {
    clearTimeout(this.scrollTimer);
    if (this.context.signal.aborted || this.failure.hasChildNodes()) return;
    this.scrollTimer = setTimeout(() => this.analyzer.catchUp(this.open.view.viewport), DEBOUNCE_MS);
  }

  private showOutcome({ notice, failure, reached }: Outcome): void {
    const what = reached
      ? "Only the built-in rules have read this, since the model failed."
      : "Gadfly cannot read your draft now.";
    const retry = button("Try again", () => this.analyzer.read().then(() => this.open.view.focus()), "small");
    fill(
      this.failure,
      failure && h("div", "banner", h("p", {}, h("strong", {}, what), " ", withCode(sentence(failure))), retry),
    );
    this.bar.showNotice(notice);
    this.showCoverage();
    this.catchUpSoon();
  }

  private showCoverage(): void {
    const isEmpty = this.open.view.state.doc.length === 0;
    this.bar.showCoverage(this.consent.given && !isEmpty ? this.analyzer.shareSeen : 1);
  }

  private askAboutAll(): void {
    void this.analyzer.read([{ from: 0, to: this.open.view.state.doc.length }]);
    this.open.view.focus();
  }

  private onConsent(): void {
    this.showReader();
    if (this.consent.given) this.reread();
    else this.analyzer.stop();
  }

  private showReader(): void {
    const { model, provider } = this.context.status.critic;
    this.bar.showReader(this.consent.given ? model || provider : "Built-in rules");
    this.showCoverage();
  }

  private async dismiss(flag: GadflyAnnotation): Promise<void> {
    await api.dismiss(this.open.file.path, flag);
    const isSame = (other: GadflyAnnotation): boolean =>
      other.ruleId === flag.ruleId && other.anchor.quote === flag.anchor.quote;
    this.silence(isSame, "Dismissed.", () => api.restore(flag.id));
  }

  private async mute({ ruleId }: GadflyAnnotation): Promise<void> {
    await api.setMuted(ruleId, true);
    const isSame = (other: GadflyAnnotation): boolean => other.ruleId === ruleId;
    this.silence(isSame, "That rule is muted in this folder.", () => api.setMuted(ruleId, false));
  }

  private silence(which: (flag: GadflyAnnotation) => boolean, message: string, undo: () => Promise<unknown>): void {
    this.open.view.dispatch({ effects: dropFlags.of(which) });
    this.open.view.focus();
    toast(
      message,
      button("Undo", () => undo().then(() => this.reread()), "small"),
    );
  }
}
