// One function for each route that the pages call.
import { request, type Watcher } from "./client.ts";
import type * as json from "./types.ts";

const part = encodeURIComponent;

export const api = {
  status: (): Promise<json.Status> => request("GET", "status"),
  stats: (): Promise<{ groups: json.MeasureGroup[] }> => request("GET", "stats"),
  activity: (since: number): Promise<json.Activity> => request("GET", `activity?since=${since}`),

  files: (): Promise<json.FileList> => request("GET", "files"),
  findText: (text: string, watcher: Watcher): Promise<json.FoundTexts> =>
    request("POST", "files/find", { text }, watcher),
  createFile: (path: string, text = ""): Promise<json.TextFile> => request("POST", "files", { path, text }),
  file: (path: string): Promise<json.TextFile> => request("GET", `file?path=${part(path)}`),
  revision: (path: string): Promise<{ revision: string }> => request("GET", `file/revision?path=${part(path)}`),
  save: (body: json.SaveRequest): Promise<json.Saved> => request("PUT", "file", body),

  analyze: (body: json.GadflyAnalyzeRequest, watcher: Watcher): Promise<json.GadflyAction[]> =>
    request("POST", "gadfly/analyze", body, watcher),
  dismissals: (): Promise<{ dismissals: json.Dismissal[] }> => request("GET", "gadfly/dismissals"),
  dismiss: (noteId: string, { id, ruleId, anchor }: json.GadflyAnnotation): Promise<json.Dismissal> =>
    request("PUT", `gadfly/dismissals/${part(id)}`, { noteId, ruleId, quote: anchor.quote }),
  restore: (id: string): Promise<json.Dismissal> => request("DELETE", `gadfly/dismissals/${part(id)}`),
  rules: (): Promise<{ rules: json.GadflyRule[] }> => request("GET", "gadfly/rules"),
  setMuted: (id: string, muted: boolean): Promise<unknown> => request("PUT", `gadfly/rules/${part(id)}`, { muted }),

  outline: (path: string, text: string): Promise<{ blocks: json.Block[] }> =>
    request("POST", "outline", { path, text }),
  locks: (path: string): Promise<json.FileLocks> => request("GET", `file/locks?path=${part(path)}`),
  setLock: (body: json.LockRequest): Promise<json.FileLocks> => request("PUT", "file/locks", body),
  thread: (path: string): Promise<json.Thread> => request("GET", `thread?path=${part(path)}`),
  clearThread: (path: string): Promise<json.Thread> => request("POST", "thread/clear", { path }),
  ask: (turnId: string, body: json.AskRequest, watcher: Watcher): Promise<json.Thread> =>
    request("PUT", `turns/${part(turnId)}`, body, watcher),
  goOn: (turnId: string, body: json.GoOnRequest, watcher: Watcher): Promise<json.Thread> =>
    request("POST", `turns/${part(turnId)}/generate`, body, watcher),
  decide: (turnId: string, body: json.DecideRequest): Promise<json.Decided> =>
    request("POST", `turns/${part(turnId)}/decide`, body),
  commit: (proposalId: string, accepted: number[]): Promise<json.Committed> =>
    request("POST", `proposals/${part(proposalId)}/commit`, { accepted }),
  history: (path: string): Promise<json.History> => request("GET", `history?path=${part(path)}`),
  pastChange: (id: string): Promise<json.PastChange> => request("GET", `history/${part(id)}`),
  undoHunk: (id: string, index: number): Promise<json.UndoneHunk> =>
    request("POST", `history/${part(id)}/undo-hunk`, { index }),
  revert: (id: string, step: "undo" | "redo"): Promise<json.ReversedEntry> =>
    request("POST", `history/${part(id)}/${step}`),

  reviews: (): Promise<{ reviews: json.ReviewHeading[] }> => request("GET", "reviews"),
  review: (id: string): Promise<json.Review> => request("GET", `reviews/${part(id)}`),
  reviewedText: (id: string, path: string): Promise<json.ReviewedText> =>
    request("GET", `reviews/${part(id)}/file?path=${part(path)}`),
  reviewReport: (id: string): Promise<json.MarkdownReport> => request("GET", `reviews/${part(id)}/report`),
  lessons: (): Promise<json.Lessons> => request("GET", "learned"),
  runs: (): Promise<json.ReviewRuns> => request("GET", "review-runs"),
  beginRun: (id: string, body: json.ReviewRequest, watcher: Watcher): Promise<json.ReviewRun> =>
    request("PUT", `review-runs/${part(id)}`, body, watcher),
  endRun: (id: string): Promise<json.ReviewRun> => request("DELETE", `review-runs/${part(id)}`),
  setVerdict: (findingId: string, verdict: json.Verdict | null, why = ""): Promise<json.Finding> =>
    request("PUT", `findings/${part(findingId)}/verdict`, { verdict: verdict ?? "none", why }),
  proposeFix: (findingId: string): Promise<json.Proposal> => request("POST", `findings/${part(findingId)}/fix`),
};
