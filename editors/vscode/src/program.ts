// Finds and starts `stet lsp`.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { workspace } from "vscode";
import { messageOf } from "./messages.ts";

export async function startProgram(extensionFolder: string): Promise<ChildProcess> {
  const named = workspace.getConfiguration("stet").get<string>("path", "").trim();
  const program = named || join(extensionFolder, "bin", "stet");
  try {
    // Not in the workspace, where a relative path would find a repository's own program.
    const child = spawn(program, ["lsp"], { cwd: extensionFolder });
    await once(child, "spawn");
    return child;
  } catch (error) {
    const cause = (error as NodeJS.ErrnoException).code === "ENOENT" ? "it was not found" : messageOf(error);
    const wayOut = named
      ? "Correct the setting stet.path, or clear it to use the program that comes with the extension."
      : "Install the extension that was made for this machine, or name a stet program in the setting stet.path.";
    throw new Error(`${program} could not be run: ${cause}. ${wayOut}`);
  }
}
