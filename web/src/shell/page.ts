import type { Status } from "../api/types.ts";
import type { Stored } from "./storage.ts";

export interface PageContext {
  status: Status;
  /** For this workspace alone. */
  stored: Stored;
  subject: string;
  root: HTMLElement;
  /** The middle of the top bar. */
  heading: HTMLElement;
  /** Aborted when the user leaves the page. */
  signal: AbortSignal;
  /** Leaves the page, and opens it again. */
  reopen: () => Promise<void>;
  /** The next page waits a moment for this. */
  beforeNext: (work: () => Promise<unknown>) => void;
}

export type Page = (context: PageContext) => Promise<void>;
