// The API's JSON, as far as the pages read it. data/openapi.json has all of it.

export interface Critic {
  provider: string;
  model: string;
  usesModel: boolean;
  hosted: boolean;
}

export interface Status {
  version: string;
  workspace: { id: string; name: string };
  critic: Critic;
  hostedProviders: string[];
  modelHint: string;
}

export interface Range {
  from: number;
  to: number;
}

export interface Usage {
  calls: number;
  inputTokens: number;
  outputTokens: number;
  cost: number | null;
}

export interface TextFile {
  path: string;
  text: string;
  revision: string;
  language: string;
  prose: boolean;
}

export interface SaveRequest {
  path: string;
  text: string;
  revision: string;
  base?: string;
}

export interface Saved {
  revision: string;
  incoming: (Range & { insert: string })[];
}

export interface GadflyAnnotation {
  id: string;
  anchor: Range & { blockId: string; quote: string };
  category: "clarity" | "structure" | "evidence" | "tone" | "logic";
  severity: "low" | "medium" | "high";
  explanation: string;
  rule: string;
  question: string;
  ruleId: string;
}

export type GadflyAction = { type: "annotate"; annotation: GadflyAnnotation } | { type: "clear"; annotationId: string };

export interface GadflyAnalyzeRequest {
  noteId: string;
  docVersion: number;
  changedRanges: Range[];
  plainText: string;
  contextWindow: (Range & { text: string })[];
  known: GadflyAnnotation[];
  builtinOnly: boolean;
}

export interface GadflyRule {
  id: string;
  rule: string;
  muted: boolean;
}

export interface Dismissal {
  id: string;
  file: string;
  quote: string;
}

export interface Block {
  id: string;
  kind: string;
  level: number;
  title: string;
  startLine: number;
  endLine: number;
}

export interface Mark {
  directive: string;
  source: string;
  startLine: number;
  endLine: number;
  target: string;
  reason: string;
}

export interface Message {
  role: "user" | "assistant";
  content: string;
}

export interface Plan {
  id: string;
  type: string;
  questions: string[];
  marks: Mark[];
  options: { label: string; marks: Mark[] }[];
  confidence: number | null;
  usedFallback: boolean;
  usage: Usage;
}

export interface MarkVerdict {
  option?: number;
  marks?: { directive: string; block: string; reason: string }[];
}

export interface DiffLine {
  kind: "context" | "added" | "removed";
  text: string;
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

export interface Proposal {
  id: string;
  notices: string[];
  changes: Change[];
}

export interface Generated {
  answer: string;
  proposal: Proposal | null;
  usage: Usage;
}

export interface Committed {
  changeId: string | null;
  /** Set when the file had moved on and the changes now differ. Nothing was written. */
  proposal: Proposal | null;
}

export interface Suggestion {
  text: string;
  category: string;
  explanation: string;
}

export interface HistoryEntry {
  id: string;
  time: string;
  summary: string;
  files: string[];
  undone: boolean;
}

export type Verdict = "accepted" | "rejected";

export interface Finding {
  id: string;
  file: string;
  lineStart: number | null;
  lineEnd: number | null;
  side: "new" | "old";
  severity: string;
  category: string;
  description: string;
  suggestion: string;
  replacement: string | null;
  verdict: Verdict | null;
  reason?: string;
  sources: { provider: string; description: string }[];
}

export interface ReviewHeading {
  id: string;
  time: string;
  title: string;
  summary: string;
  complete: boolean;
  findingCount: number;
}

export interface ReviewedFile {
  file: string;
  status: string;
  hunks: Hunk[];
}

export interface Review extends Omit<ReviewHeading, "findingCount"> {
  failures: string[];
  findings: Finding[];
  unplaced: Finding[];
  skipped: { file: string; reason: string }[];
  reviewers: { name: string; ok: boolean; findings: number }[];
  usage: Usage;
  files: ReviewedFile[];
}

export interface ReviewRequest {
  target: string;
  base?: string;
  pull?: number;
  instructions: string;
}

export interface Measure {
  label: string;
  unit: "count" | "share" | "number" | "ms" | "dollars";
  value: number | null;
}

export interface MeasureTable {
  title: string;
  rows: { name: string; measures: Record<string, Measure> }[];
}

export interface MeasureGroup {
  title: string;
  measures: Record<string, Measure>;
  tables: MeasureTable[];
}
