// Gadfly, attached to one open draft.
import { type Extension, Prec, StateEffect } from "@codemirror/state";
import { keymap } from "@codemirror/view";
import { api } from "../api/routes.ts";
import type { GadflyAnnotation } from "../api/types.ts";
import type { OpenFile } from "../document/open-file.ts";
import type { PageContext } from "../shell/page.ts";
import { preferences } from "../shell/storage.ts";
import { button } from "../ui/buttons.ts";
import { toast } from "../ui/notes.ts";
import { Analyzer } from "./analyzer.ts";
import { askWorker } from "./ask-worker.ts";
import { flagCards } from "./card.ts";
import { Consent } from "./consent.ts";
import { dropFlags, flagField } from "./flags.ts";
import { flagHighlights } from "./highlights.ts";
import { openSettings } from "./settings.ts";
import { type Mode, StatusBar } from "./status-bar.ts";

export class Gadfly {
  readonly consent: Consent;
  readonly bar: StatusBar;
  private readonly open: OpenFile;
  private readonly context: PageContext;
  private readonly analyzer: Analyzer;

  constructor(open: OpenFile, context: PageContext) {
    this.open = open;
    this.context = context;
    open.view.dispatch({ effects: StateEffect.appendConfig.of(this.extensions()) });
    this.consent = new Consent(context.status.critic, context.stored, () => this.onConsent());
    this.analyzer = new Analyzer({
      noteId: open.file.path,
      editor: open.view,
      ask: askWorker,
      mayUseModel: () => this.consent.check(),
      onActivity: (busy, remark) => this.bar.showActivity(busy, remark),
    });
    this.bar = new StatusBar(open.view, preferences.get<Mode>("gadfly", "live"), {
      setMode: (mode) => this.setMode(mode),
      ask: () => this.askAboutAll(),
      openSettings: () => openSettings(context.status, open.file.path, this.consent, () => this.reread()),
    });
    open.onUpdate(({ docChanged, changes, state, startState }) => {
      if (docChanged && !context.signal.aborted) this.analyzer.noteChange(changes);
      if (docChanged || state.field(flagField) !== startState.field(flagField)) this.bar.countSoon();
    });
    context.signal.addEventListener("abort", () => this.analyzer.stop());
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
