// Shows the page that the address names.
import { failedWith } from "../api/client.ts";
import { api } from "../api/routes.ts";
import type { Status } from "../api/types.ts";
import { keepTypingAhead } from "../files/type-ahead.ts";
import { actions, button } from "../ui/buttons.ts";
import { fill, h } from "../ui/dom.ts";
import { describe, emptyState, toastRegion } from "../ui/notes.ts";
import type { Page } from "./page.ts";
import { href, type PageName, parseRoute } from "./route.ts";
import { signIn } from "./sign-in.ts";
import { Stored } from "./storage.ts";
import { PAGE_TITLES, TopBar } from "./top-bar.ts";

const LEAVING_MS = 1500;

export class App {
  private readonly pages: Record<PageName, Page>;
  private readonly bar = new TopBar();
  private main = h("main");
  private status: Status | null = null;
  private visit = new AbortController();
  private lastWork: (() => Promise<unknown>)[] = [];

  constructor(pages: Record<PageName, Page>) {
    this.pages = pages;
  }

  start(): void {
    document.body.append(this.bar.element, this.main, toastRegion);
    addEventListener("hashchange", () => this.show());
    addEventListener("keydown", (event) => {
      if (event.key !== "k" || !(event.ctrlKey || event.metaKey) || event.defaultPrevented) return;
      event.preventDefault();
      // Files takes a moment to open, and no key that is pressed meanwhile may land in a draft.
      document.querySelector<HTMLElement>(".cm-content")?.blur();
      if (parseRoute(location.hash).page === "files") return;
      keepTypingAhead();
      location.hash = href("files");
    });
    void this.show();
  }

  private async leave(): Promise<AbortSignal> {
    this.visit.abort();
    this.visit = new AbortController();
    const { signal } = this.visit;
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    const finished = Promise.allSettled(this.lastWork.splice(0).map((work) => work()));
    await Promise.race([finished, new Promise((resolve) => setTimeout(resolve, LEAVING_MS))]);
    return signal;
  }

  private async show(): Promise<void> {
    const signal = await this.leave();
    if (signal.aborted) return;
    const { page, subject } = parseRoute(location.hash);
    const root = h("main", `${page}-page`);
    this.main.replaceWith(root);
    this.main = root;
    const heading = this.bar.show(page);
    document.title = `${PAGE_TITLES[page]} · Stet`;
    const reopen = (): Promise<void> => this.show();
    try {
      this.status ??= await api.status();
      const stored = new Stored(this.status.workspace.id);
      const beforeNext = (work: () => Promise<unknown>): void => void this.lastWork.push(work);
      await this.pages[page]({ status: this.status, stored, subject, root, heading, signal, reopen, beforeNext });
    } catch (error) {
      root.className = "";
      fill(root, failedWith(error, "unauthorized") ? signIn(reopen) : this.failure(error));
    }
  }

  private failure(error: unknown): HTMLElement {
    return emptyState(
      "This page could not be opened",
      h("p", {}, describe(error)),
      actions(
        button("Try again", () => this.show()),
        h("a", { class: "button", href: href("files") }, "Files"),
      ),
    );
  }
}
