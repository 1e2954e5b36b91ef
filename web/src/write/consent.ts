// Whether a hosted model may read drafts as they are typed. A banner asks, so that no keystroke answers by accident.
import type { Critic } from "../api/types.ts";
import { gadflyConsentKey } from "../shell/hosted.ts";
import type { Stored } from "../shell/storage.ts";
import { actions, button } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";

export class Consent {
  readonly banner: HTMLElement = h("div", "banners");
  private readonly critic: Critic;
  private readonly stored: Stored;
  private readonly onAnswer: () => void;
  private answer: boolean | null;

  constructor(critic: Critic, stored: Stored, onAnswer: () => void) {
    this.critic = critic;
    this.stored = stored;
    this.onAnswer = onAnswer;
    this.answer = stored.get<boolean | null>(gadflyConsentKey(critic.provider), null);
  }

  get given(): boolean {
    return this.critic.usesModel && (!this.critic.hosted || this.answer === true);
  }

  /** Whether the model may read now. The first time, puts the question and says no. */
  check(): boolean {
    if (this.critic.hosted && this.answer === null && !this.banner.hasChildNodes()) this.ask();
    return this.given;
  }

  set(answer: boolean): void {
    this.answer = answer;
    this.stored.set(gadflyConsentKey(this.critic.provider), answer);
    fill(this.banner);
    this.onAnswer();
  }

  private ask(): void {
    const question = h(
      "p",
      {},
      h("strong", {}, `May ${this.critic.provider} read your drafts?`),
      " The drafts that you open in this folder would leave this machine. Until then, built-in rules read them.",
    );
    const answers = actions(
      button("Allow", () => this.set(true), "primary"),
      button("Keep them here", () => this.set(false)),
    );
    fill(this.banner, h("div", { class: "banner calm", role: "status" }, question, answers));
  }
}
