// What the scripted model says about one small document.
export const DESIGN = "# Design\n\n## Cache\n\nEntries live one hour.\n\n## Queue\n\nJobs retry twice.\n";
export const design = { files: { "design.md": DESIGN }, at: "edit/design.md" };

export const replacing = (old: string, text: string) => `<<<<<<< SEARCH\n${old}\n=======\n${text}\n>>>>>>> REPLACE\n`;
export const DAY = replacing("Entries live one hour.", "Entries live one day.");
export const BOTH = DAY + replacing("Jobs retry twice.", "Jobs retry forever.");

export function marking(...quotes: string[]) {
  const marks = quotes.map((quote) => ({ directive: "MODIFY", quote, reason: `Change what ${quote} says` }));
  return { text: { type: "MODIFY", marks } };
}

/** The small model marks both sections, and the main one gives these replies in turn. */
export function answering(...replies: unknown[]) {
  return [
    { model: "small", replies: [marking("## Cache", "## Queue")] },
    { model: "main", replies },
  ];
}

export const MEAN = "def mean(xs):\n    total = sum(xs)\n    return total / len(xs)\n\n\nprint(mean([1, 2]))\n";
export const FLOOR_DIVISION = {
  file: "mean.py",
  quote: "total // len(xs)",
  severity: "high",
  category: "bug",
  description: "Floor division in `mean` drops the <b>fraction</b>.",
  replacement: "total / len(xs)",
};

/** Each reviewer makes these findings, and the second pass gives these verdicts. */
export function reviewing(findings: object[], verdicts: object[] = []): object[] {
  return [
    { contains: '"verdicts"', replies: [{ text: { verdicts } }] },
    { replies: [{ text: { summary: "Read it all.", findings } }] },
  ];
}
