import { delimiter, join } from "node:path";
import { commands, type ExtensionContext, window, workspace } from "vscode";
import { messageOf, reportStopped } from "./messages.ts";
import { editSelection } from "./selection.ts";
import { Server } from "./server.ts";

/** Each start waits for the one before it. */
let latest: Promise<Server | undefined> = Promise.resolve(undefined);

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Stet", { log: true });
  // For `stet init`, `stet lock` and `stet review` in the editor's terminals. One that is installed comes first.
  context.environmentVariableCollection.append("PATH", delimiter + join(context.extensionPath, "bin"));
  const restart = (): void => {
    latest = deactivate()
      .then(() => Server.start(context, log))
      .catch((error: unknown) => void reportStopped(`Stet could not start. ${messageOf(error)}`));
  };
  context.subscriptions.push(
    log,
    commands.registerCommand("stet.restart", restart),
    commands.registerCommand("stet.editSelection", async () => {
      if (!(await latest)?.isRunning) restart();
      const server = await latest;
      if (server?.isRunning) await editSelection(server);
    }),
    // The server reads its settings and its folders once.
    workspace.onDidChangeConfiguration((event) => event.affectsConfiguration("stet") && restart()),
    workspace.onDidChangeWorkspaceFolders(restart),
  );
  restart();
}

export async function deactivate(): Promise<void> {
  await (await latest)?.stop();
}
