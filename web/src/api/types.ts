// The API's JSON, generated from src/frontends/operations by `make api-types`.

export interface Health {
  status: string;
}

export interface WorkspaceName {
  id: string;
  name: string;
}

export interface Critic {
  provider: string;
  model: string;
  usesModel: boolean;
  hosted: boolean;
  strict: boolean;
}

export interface Status {
  version: string;
  workspace: WorkspaceName;
  critic: Critic;
  hostedProviders: string[];
  modelHint: string;
}

export interface Measure {
  label: string;
  unit: "count" | "share" | "number" | "ms" | "dollars";
  value: number | null;
}

export type Measures = Record<string, Measure>;

export interface StatsRow {
  name: string;
  measures: Measures;
}

export interface MeasureTable {
  key: string;
  title: string;
  rows: StatsRow[];
}

export interface MeasureGroup {
  key: string;
  title: string;
  measures: Measures;
  tables: MeasureTable[];
}

export interface Stats {
  groups: MeasureGroup[];
}

export interface Spending {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** In dollars; null if no price is known. */
  cost: number | null;
  unpricedCalls: number;
  /** The start of a quarter of an hour, which lies in one day in every time zone. */
  timeMs: number;
  model: string;
  purpose: string;
}

export interface Activity {
  spending: Spending[];
  changes: number;
  changesUndone: number;
  partsUndone: number;
  reviews: number;
  findings: number;
  findingsAccepted: number;
  findingsRejected: number;
}

export interface Candidate {
  start: number;
  end: number;
  startLine: number;
  endLine: number;
}

export interface Location {
  status: "exact" | "normalized" | "fuzzy" | "ambiguous" | "missing";
  start: number | null;
  end: number | null;
  confidence: number;
  /** This, `message` and `candidates` come with a refusal. */
  reason?: "none" | "empty_quote" | "not_found" | "several_places" | "context_differs" | "number_differs" | "negation_differs";
  message?: string;
  candidates?: Candidate[];
}

export interface LocateRequest {
  quote: string;
  text: string;
  /** Text just before it */
  prefix?: string;
  suffix?: string;
  /** Its former offset; in a file, in bytes */
  near?: number;
  /** Another name for `prefix`. */
  leftCtx?: string;
  /** Another name for `suffix`. */
  rightCtx?: string;
  /** Another name for `near`. */
  preferIndex?: number;
}

export interface Suggestion {
  text: string;
  category: string;
  explanation: string;
}

export interface Highlight {
  quote: string;
  leftCtx: string;
  rightCtx: string;
  preferIndex: number;
  start: number;
  end: number;
}

export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  /** In dollars; null if no price is known. */
  cost: number | null;
  unpricedCalls: number;
}

export interface Suggested {
  suggestions: Suggestion[];
  /** Pass it to `apply` as it is. */
  anchor: Highlight;
  usage: Usage;
}

export interface SuggestRequest {
  text: string;
  highlightedText: string;
  /** A name that tells the text's language. It is never opened. */
  path?: string;
  language?: string;
  /** Text just before it */
  prefix?: string;
  suffix?: string;
  /** Its former offset; in a file, in bytes */
  near?: number;
  /** Another name for `prefix`. */
  leftCtx?: string;
  /** Another name for `suffix`. */
  rightCtx?: string;
  /** Another name for `near`. */
  preferIndex?: number;
  /** A wish, such as "shorter". */
  message?: string;
}

export interface HeldBackChange {
  file: string;
  startLine: number;
  endLine: number;
  reason: string;
  diff: string;
}

export type HeldBack = HeldBackChange[];

export interface Applied {
  /** Unchanged if anything was held back. */
  text: string;
  diff: string;
  heldBack: HeldBack;
  notices: string[];
}

export interface Anchor {
  quote: string;
  /** Text just before it */
  prefix?: string;
  suffix?: string;
  /** Its former offset; in a file, in bytes */
  near?: number;
  /** Another name for `prefix`. */
  leftCtx?: string;
  /** Another name for `suffix`. */
  rightCtx?: string;
  /** Another name for `near`. */
  preferIndex?: number;
}

export interface ApplyRequest {
  text: string;
  /** A name that tells the text's language. It is never opened. */
  path?: string;
  language?: string;
  /** Blocks that may change: headings, symbols, block ids or line ranges such as 10-24 */
  only?: string[];
  /** Blocks that may not */
  keep?: string[];
  /** Give either this, or `anchor` and `replacement`. */
  reply?: string;
  anchor?: Anchor;
  replacement?: string;
  /** The numbers of those chosen, where a refusal of this reply offered some. */
  readings?: number[];
}

export interface Block {
  id: string;
  kind: string;
  name: string;
  header: string;
  level: number;
  title: string;
  /** The id of the block around it. */
  parent: string | null;
  startLine: number;
  endLine: number;
}

export interface Outline {
  language: string;
  blocks: Block[];
}

export interface SentText {
  text: string;
  /** A name that tells the text's language. It is never opened. */
  path?: string;
  language?: string;
}

export interface Mark {
  directive: string;
  source: "user" | "typed" | "model" | "lock";
  file: string;
  startLine: number;
  endLine: number;
  target: string;
  reason: string;
}

export interface Edited {
  code: string;
  isActionable: boolean;
  clarifyingQuestions: string[];
  annotations: Mark[];
  confidence: number | null;
  usedFallback: boolean;
  heldBack: HeldBack;
  type: "NEW" | "ADD" | "MODIFY" | "DELETE" | "QUESTION";
  answer: string | null;
  diff: string;
  usage: Usage;
  unfinished: string[];
}

export interface Message {
  role: "user" | "assistant";
  content: string;
}

export type Messages = Message[];

export interface EditRequest {
  userQuery: string;
  editorState: string;
  /** Blocks that may change: headings, symbols, block ids or line ranges such as 10-24 */
  only?: string[];
  /** Blocks that may not */
  keep?: string[];
  /** The conversation so far, oldest first. */
  messages?: Messages;
  /** By default, Strudel. */
  language?: string;
}

export interface GadflyAnchor {
  from: number;
  to: number;
  blockId: string;
  quote: string;
}

export interface RelatedQuote {
  from: number;
  to: number;
  quote: string;
}

export interface GadflyAnnotation {
  id: string;
  anchor: GadflyAnchor;
  category: "clarity" | "structure" | "evidence" | "tone" | "logic";
  severity: "low" | "medium" | "high";
  explanation: string;
  rule: string;
  question: string;
  ruleId: string;
  source: "builtin" | "model" | "model-words";
  /** The other end of the remark, elsewhere in the text. */
  related?: RelatedQuote;
  /** The fields that are empty because they may have offered wording. */
  withheld?: ("explanation" | "rule" | "question")[];
}

export interface AnnotateAction {
  type: "annotate";
  annotation: GadflyAnnotation;
  /** The request's: the text that this is for. */
  docVersion?: number;
}

export interface ClearAction {
  type: "clear";
  annotationId: string;
  /** The request's: the text that this is for. */
  docVersion?: number;
}

export type GadflyAction = AnnotateAction | ClearAction;

export interface Range {
  from: number;
  to: number;
}

export interface ContextWindow {
  from: number;
  to: number;
  text?: string;
}

export interface KnownAnchor {
  from: number;
  to: number;
  quote: string;
  blockId?: string;
}

export interface KnownAnnotation {
  id: string;
  anchor: KnownAnchor;
  category?: string;
  severity?: string;
  explanation?: string;
  rule?: string;
  question?: string;
  ruleId?: string;
  source?: string;
  related?: RelatedQuote;
  withheld?: ("explanation" | "rule" | "question")[];
}

export interface GadflyAnalyzeRequest {
  noteId: string;
  plainText: string;
  /** Comes back in each action. Of two requests that wait for a model, the older ends as stale. */
  docVersion?: number;
  /** With none, the whole text is read. */
  changedRanges?: Range[];
  /** What a model sees beside the changes, even if the text is too long to send whole. */
  contextWindow?: ContextWindow[];
  /** What the client shows now. */
  known?: KnownAnnotation[];
  /** Call no model. */
  builtinOnly?: boolean;
  strict?: boolean;
  /** The most flags in a paragraph: 1 or more. */
  density?: number;
  /** Tells apart editors that count the versions of one note separately. */
  editorId?: string;
  genre?: string;
  audience?: string;
  purpose?: string;
}

export interface Dismissal {
  id: string;
  file: string;
  ruleId: string;
  quote: string;
}

export interface Dismissals {
  dismissals: Dismissal[];
}

export interface DismissRequest {
  noteId: string;
  ruleId: string;
  quote: string;
}

export interface GadflyRule {
  id: string;
  category: "clarity" | "structure" | "evidence" | "tone" | "logic";
  severity: "low" | "medium" | "high";
  rule: string;
  explanation: string;
  questions: string[];
  builtin: boolean;
  enabled: boolean;
  muted: boolean;
}

export interface GadflyRules {
  rules: GadflyRule[];
}

export interface MutedRule {
  id: string;
  muted: boolean;
}

export interface MuteRequest {
  muted: boolean;
}

export interface SessionId {
  session_id: string;
}

export interface DesignDoc {
  design_doc: string;
}

export interface ChatEntry {
  message: string;
  response: string;
  time: string;
  diff: string;
  updated: boolean;
  undone: boolean;
}

export interface Session {
  session_id: string;
  design_doc: string;
  /** Oldest first. */
  history: ChatEntry[];
}

export interface ChatReply {
  design_doc: string;
  response: string;
  design_doc_updated: boolean;
  usage: Usage;
}

export interface ChatRequest {
  session_id: string;
  message: string;
  /** The only block that may change. */
  node_id?: string;
}

export interface FileList {
  files: string[];
  /** For each file, since 1970. */
  modifiedMs: number[];
}

export interface TextFile {
  path: string;
  /** With LF line ends, whatever the file has. */
  text: string;
  revision: string;
  /** utf-8, utf-8-bom, utf-16le, windows-1252 or another of iconv's names. */
  encoding: string;
  language: string;
  prose: boolean;
}

export interface NewFile {
  path: string;
  text?: string;
}

export interface FoundText {
  file: string;
  line: number;
  excerpt: string;
}

export interface FoundTexts {
  /** The first place in each file. */
  found: FoundText[];
  more: boolean;
}

export interface FindRequest {
  /** Case, white space and typography do not count. */
  text: string;
}

export interface IncomingChange {
  from: number;
  to: number;
  insert: string;
}

export interface SaveConflict {
  from: number;
  to: number;
  theirs: string;
  was: string;
}

export interface Saved {
  revision: string;
  /** The changes from disk, over `text`. */
  incoming: IncomingChange[];
  /** Parts of `text` that were not written, since the file has `theirs` where `base` has `was`. */
  conflicts: SaveConflict[];
  notices: string[];
}

export interface SaveRequest {
  path: string;
  revision: string;
  /** With LF line ends. */
  text?: string;
  /** In place of `text`, while the file is at `revision`. */
  changes?: IncomingChange[];
  /** The text at `revision`. Needed once the file has moved on. */
  base?: string;
  /** Write the rest even if there are conflicts. */
  mayConflict?: boolean;
  /** A random name. Its last save, if sent again with the same `serial`, only gets the same answer. */
  writer?: string;
  serial?: number;
}

export interface FileRevision {
  revision: string;
}

export interface Reference {
  kind: "definition" | "override" | "use" | "import" | "mention";
  file: string;
  line: number;
  text: string;
  /** The block that the line defines, or else lies in. `startLine` and `endLine` are its lines. */
  block: string;
  startLine: number;
  endLine: number;
}

export interface References {
  references: Reference[];
  /** How many lines are past the limit. */
  leftOut: number;
}

export interface ReferencesRequest {
  name: string;
  limit?: number;
  /** File globs */
  in?: string[];
}

export interface FileLock {
  kind: "keep" | "add-only";
  /** Empty for the whole file. */
  block: string;
  /** Its line of .stetlocks. Empty for a KEEP AS-IS comment. */
  origin: string;
  /** It names this file alone, and so can be lifted here. */
  own: boolean;
  /** None if it fits no block. Every change to the file is then held back. */
  ranges: Range[];
}

export interface FileLocks {
  revision: string;
  locks: FileLock[];
}

export interface LockRequest {
  path: string;
  block: string;
  locked: boolean;
}

export interface Setback {
  kind: string;
  message: string;
  hint: string;
  reply: string;
}

export interface SpendNote {
  tokens: number;
  cost: number | null;
}

export interface PlacedMark {
  directive: string;
  source: "user" | "typed" | "model" | "lock";
  file: string;
  startLine: number;
  endLine: number;
  target: string;
  reason: string;
  from: number;
  to: number;
}

export interface PlacedReading {
  label: string;
  marks: PlacedMark[];
}

export interface ChangedLines {
  from: number;
  to: number;
  insert: string;
  /** The same change, cut down to phrases. */
  words: IncomingChange[];
}

export interface DiffLine {
  kind: "context" | "removed" | "added";
  text: string;
  /** The parts of `text` that differ. */
  words?: Range[];
}

export interface Hunk {
  oldStart: number;
  newStart: number;
  lines: DiffLine[];
}

export interface Change {
  kind: "text" | "create" | "delete" | "rename";
  file: string;
  newFile: string;
  section: string;
  heldBack: boolean;
  reason: string;
  hunks: Hunk[];
}

export interface TurnChange {
  section: string;
  removed: string;
  added: string;
  fate: "open" | "accepted" | "rejected" | "refined";
  changeId: string;
  undone: boolean;
  /** By hand, or as a part of its write. Only known for the last turn that wrote. */
  takenBack: boolean;
  /** It was not written, and no longer can be. */
  outdated: boolean;
  /** Why, if it is. */
  heldBack: string;
  /** Of an open change to this file's text. */
  lines: ChangedLines[];
  /** Any other open change. */
  elsewhere: Change | null;
}

export interface ThreadTurn {
  id: string;
  message: string;
  /** What was selected. */
  quote: string;
  /** Where that is now, if it is still there. Only for the last turn. */
  selection: Range | null;
  forWordings: boolean;
  stage: "working" | "marks" | "wordings" | "done";
  answer: string;
  questions: string[];
  notices: string[];
  setback: Setback | null;
  spend: SpendNote;
  wordings: Suggestion[];
  /** While its marks wait. */
  readings: PlacedReading[];
  confidence: number | null;
  changes: TurnChange[];
  unfinished: string[];
}

export interface Thread {
  revision: string;
  turns: ThreadTurn[];
}

export interface FilePath {
  path: string;
}

export interface AskRequest {
  path: string;
  /** With none, the typed directives are carried out. */
  message?: string;
  /** All that may change, in the text at `revision`. */
  selection?: Range;
  revision?: string;
  /** Ask for other wordings of the selection. */
  forWordings?: boolean;
  /** Wait before generating, even if the request has only one reading. */
  showMarks?: boolean;
}

export interface ChosenMark {
  directive: string;
  block: string;
  reason?: string;
  file?: string;
}

export interface GoOnRequest {
  path: string;
  /** An index into the plan's options. */
  option?: number;
  /** Replaces every mark but the typed ones. */
  marks?: ChosenMark[];
}

export interface Decided {
  changeId: string | null;
}

export interface DecideRequest {
  path: string;
  /** Their indexes, or that of one wording. With none, marks or wordings are dismissed. */
  changes: number[];
  /** `open` takes back a rejection, or the last acceptance. */
  fate: "open" | "accepted" | "rejected" | "refined";
  /** Accept them even if they are held back. */
  waive?: boolean;
}

export interface PlanOption {
  label: string;
  marks: Mark[];
}

export interface Plan {
  type: "NEW" | "ADD" | "MODIFY" | "DELETE" | "QUESTION";
  isActionable: boolean;
  questions: string[];
  files: string[];
  marks: Mark[];
  options: PlanOption[];
  /** From 0 to 1, or null if no model was asked for marks. */
  confidence: number | null;
  usedFallback: boolean;
  fallbackReason: string | null;
  lookedAt: string[];
  id: string;
  usage: Usage;
}

export interface PlanRequest {
  message: string;
  /** Blocks that may change: headings, symbols, block ids or line ranges such as 10-24 */
  only?: string[];
  /** Blocks that may not */
  keep?: string[];
  /** The conversation so far, oldest first. */
  messages?: Messages;
  /** A file that exists. With neither this nor `paths`, Stet finds the files. */
  path?: string;
  /** More files, which may be new, or folders and globs. */
  paths?: string[];
}

export interface Proposal {
  id: string;
  notices: string[];
  changes: Change[];
}

export interface Generated {
  answer: string;
  proposal: Proposal | null;
  usage: Usage;
  /** What the model asks in place of an edit. */
  questions: string[];
  /** What of the request the proposal does not cover. */
  unfinished: string[];
  lookedAt: string[];
}

export interface MarkVerdict {
  /** An index into the plan's options. */
  option?: number;
  /** Replaces every mark but the typed ones. */
  marks?: ChosenMark[];
}

export interface Committed {
  /** Null if nothing was written. */
  changeId: string | null;
  /** Set if the file moved on and the changes now differ. */
  proposal: Proposal | null;
  notices: string[];
}

export interface CommitRequest {
  /** Indexes of changes. By default, those not held back. */
  accepted?: number[];
}

export interface HistoryEntry {
  id: string;
  time: string;
  summary: string;
  files: string[];
  undone: boolean;
}

export interface History {
  changes: HistoryEntry[];
}

export interface PastHunk {
  oldStart: number;
  newStart: number;
  lines: DiffLine[];
  index: number;
  file: string;
  /** False once it has been taken back. */
  stands: boolean;
}

export interface PastChange {
  hunks: PastHunk[];
}

export interface UndoneHunk {
  changeId: string;
}

export interface HunkRequest {
  index: number;
}

export interface ReversedEntry {
  id: string;
  time: string;
  summary: string;
  files: string[];
  undone: boolean;
  /** What came later and seems to need what is now gone */
  warnings: string[];
}

export interface ReviewHeading {
  id: string;
  time: string;
  title: string;
  summary: string;
  complete: boolean;
  cost: number | null;
  stopped: boolean;
  branch: string;
  head: string;
  failures: string[];
  findingCount: number;
}

export interface Reviews {
  reviews: ReviewHeading[];
}

export type Verdict = "accepted" | "rejected";

export interface Source {
  provider: string;
  id: string;
  severity: "low" | "medium" | "high" | "critical";
  category: string;
  description: string;
  suggestion: string;
  failure: string;
}

export interface Evidence {
  file: string;
  lineStart: number;
  lineEnd: number;
  quote: string;
}

export interface Verification {
  outcome: "undecided" | "confirmed" | "refuted";
  provider: string;
  reason: string;
  evidence: Evidence[];
}

export interface Finding {
  id: string;
  file: string;
  lineStart: number | null;
  lineEnd: number | null;
  side: "new" | "old";
  severity: "low" | "medium" | "high" | "critical";
  category: string;
  description: string;
  suggestion: string;
  quote: string;
  /** For the quote. An empty one deletes its lines. */
  replacement: string | null;
  score: number;
  /** A person's. */
  verdict: Verdict | null;
  sources: Source[];
  /** What sets it off, and what happens then. */
  failure: string;
  /** The second pass's verdict, with the lines that it quoted. */
  verification: Verification | null;
  /** Beside the last review of the same branch. */
  status: "new" | "open" | "resolved";
  /** Why it has no lines. */
  reason?: string;
  /** Its lines have changed in the work tree since this review. */
  outdated?: boolean;
  /** Its replacement stands in the work tree. */
  applied?: boolean;
}

export interface ContextItem {
  role: string;
  file: string;
}

export interface Skipped {
  file: string;
  reason: string;
}

export interface QuotedLines {
  startLine: number;
  endLine: number;
  text: string;
}

export interface Reading {
  number: number;
  diff: string;
}

export interface RefusedEdit {
  index: number;
  file: string;
  code: string;
  message: string;
  hint: string;
  candidates: QuotedLines[];
  /** Ways to read a plain block. Apply it again with the number of one. */
  readings?: Reading[];
}

export interface ErrorDetail {
  kind: string;
  message: string;
  hint: string;
  edits?: RefusedEdit[];
}

export interface Reviewer {
  name: string;
  model: string;
  ok: boolean;
  findings: number;
  summary: string;
  error: ErrorDetail | null;
  usage: Usage;
  lookups: string[];
}

export interface ReviewedFile {
  file: string;
  oldFile: string;
  status: "modified" | "added" | "deleted" | "renamed" | "copied";
  hunks: Hunk[];
  language: string;
}

export interface Review {
  id: string;
  time: string;
  title: string;
  summary: string;
  complete: boolean;
  cost: number | null;
  stopped: boolean;
  branch: string;
  head: string;
  failures: string[];
  base: string;
  since: string;
  findings: Finding[];
  unplaced: Finding[];
  refuted: Finding[];
  resolved: Finding[];
  paths: string[];
  context: ContextItem[];
  quieted: number;
  outvoted: number;
  skipped: Skipped[];
  unreviewed: string[];
  reviewers: Reviewer[];
  usage: Usage;
  files: ReviewedFile[];
  rejected: Finding[];
}

export interface ReviewRequest {
  /** Review HEAD against this branch */
  base?: string;
  /** A unified diff */
  diff?: string;
  instructions?: string;
  /** False skips the second pass */
  verify?: boolean;
  /** Reviewers for each provider */
  samples?: number;
  /** Also send what was reviewed before */
  full?: boolean;
  /** By default the one that `base`, `diff` or `pull` is for, else `uncommitted`. */
  target?: "uncommitted" | "staged" | "branch" | "diff" | "pr";
  /** For `pr`. */
  pull?: number;
}

export interface ReviewedText {
  text: string;
  language: string;
}

export interface MarkdownReport {
  markdown: string;
}

export interface RunLine {
  kind: "progress" | "notice" | "warning";
  stage: string;
  text: string;
  done: number;
  total: number;
}

export interface ReviewRun {
  id: string;
  startedMs: number;
  reportedMs: number;
  /** The latest of each stage, and every other notice. */
  lines: RunLine[];
  usage: Usage;
  stopping: boolean;
  ended: boolean;
  /** Empty until it has ended, and if it failed or there was nothing to review. */
  reviewId: string;
  error: ErrorDetail | null;
}

export interface ReviewRuns {
  runs: ReviewRun[];
}

export interface VerdictRequest {
  verdict: "accepted" | "rejected" | "none";
  /** The reason for a rejection, which later reviewers are told. */
  why?: string;
}

export interface Lesson {
  id: string;
  file: string;
  finding: string;
  why: string;
}

export interface Lessons {
  learned: Lesson[];
}

export interface ErrorBody {
  error: ErrorDetail;
}
