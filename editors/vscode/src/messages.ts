import { setTimeout } from "node:timers/promises";
import {
  type CancellationToken,
  CancellationTokenSource,
  commands,
  type LogOutputChannel,
  ProgressLocation,
  window,
} from "vscode";
import { MessageType, type ShowMessageParams } from "vscode-languageclient/node";

const SLOW_MS = 500;

/** A notification makes a link of `[words](command:...)`, and these words may be a model's or a file's. */
function withoutLinks(message: string): string {
  return message.replace(/\]\((?=\w+:)/g, "] (");
}

export async function show({ type, message }: ShowMessageParams, log: LogOutputChannel): Promise<void> {
  log.info(message);
  const notify =
    type === MessageType.Error
      ? window.showErrorMessage
      : type === MessageType.Warning
        ? window.showWarningMessage
        : window.showInformationMessage;
  // With no button only one line is shown, and even with one a long answer is cut short.
  if (await notify(withoutLinks(message), "Show Log")) log.show(true);
}

export async function withProgressIfSlow(work: (cancellation: CancellationToken) => Promise<unknown>): Promise<void> {
  const source = new CancellationTokenSource();
  const done = work(source.token).then(() => true);
  if (await Promise.race([done, setTimeout(SLOW_MS, false)])) return;
  const options = { location: ProgressLocation.Notification, title: "Stet is working", cancellable: true };
  await window.withProgress(options, (_, button) => {
    button.onCancellationRequested(() => source.cancel());
    return done;
  });
}

export async function reportStopped(why: string): Promise<void> {
  const chosen = await window.showErrorMessage(withoutLinks(why), "Restart Stet", "Open Settings");
  if (chosen === "Restart Stet") await commands.executeCommand("stet.restart");
  if (chosen === "Open Settings") await commands.executeCommand("workbench.action.openSettings", "@ext:stet.stet");
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
