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
