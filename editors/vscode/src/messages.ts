import { commands, window } from "vscode";

/** A notification makes a link of `[words](command:...)`, and these words may be a model's or a file's. */
export function withoutLinks(message: string): string {
  return message.replace(/\]\((?=\w+:)/g, "] (");
}

export async function reportStopped(why: string): Promise<void> {
  const chosen = await window.showErrorMessage(withoutLinks(why), "Restart Stet", "Open Settings");
  if (chosen === "Restart Stet") await commands.executeCommand("stet.restart");
  if (chosen === "Open Settings") await commands.executeCommand("workbench.action.openSettings", "@ext:stet.stet");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
