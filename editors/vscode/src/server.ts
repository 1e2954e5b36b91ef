// One run of `stet lsp`, and the client that speaks to it.
import type { ChildProcess } from "node:child_process";
import {
  CancellationError,
  type Diagnostic,
  DiagnosticSeverity,
  Disposable,
  type ExtensionContext,
  type LogOutputChannel,
  type TextDocument,
  window,
  workspace,
} from "vscode";
import {
  CloseAction,
  DidChangeWatchedFilesNotification,
  ErrorAction,
  ErrorCodes,
  ExecuteCommandRequest,
  LanguageClient,
  type LanguageClientOptions,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  ShowMessageNotification,
} from "vscode-languageclient/node";
import { LockGutter, type Locks } from "./locks.ts";
import { messageOf, reportStopped, show, withProgressIfSlow } from "./messages.ts";
import { startProgram } from "./program.ts";

const SCHEMES = ["file", "untitled"];
/** The server takes messages of up to 16 MiB, and forgets every buffer after a longer one. */
const MOST_CHARACTERS = 2_500_000;

export function isServed(document: TextDocument): boolean {
  const size = document.offsetAt(document.lineAt(document.lineCount - 1).range.end);
  return SCHEMES.includes(document.uri.scheme) && size <= MOST_CHARACTERS;
}

/** Its own notifications speak of connections and error codes, so they only go to the log. */
class QuietClient extends LanguageClient {
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }
}

function initializationOptions(): object {
  const settings = workspace.getConfiguration("stet.gadfly");
  const model = settings.get<string>("model");
  const consent = model === "any" || model === "none" ? { gadflyModel: model === "any" } : {};
  return { locks: true, gadfly: settings.get<boolean>("enabled"), ...consent };
}

/** VS Code draws a hint as three dots, and leaves it out of Problems. */
function madeVisible(diagnostic: Diagnostic): Diagnostic {
  if (diagnostic.severity === DiagnosticSeverity.Hint) diagnostic.severity = DiagnosticSeverity.Information;
  return diagnostic;
}

export class Server {
  private readonly client: LanguageClient;
  private readonly child: ChildProcess;
  private readonly log: LogOutputChannel;
  private readonly parts: Disposable;
  private hasEnded = false;

  static async start(context: ExtensionContext, log: LogOutputChannel): Promise<Server> {
    const server = new Server(await startProgram(context.extensionPath), context, log);
    // Not awaited, so that a program that never answers can still be replaced. Requests wait for it.
    server.client.start().catch((error: unknown) => log.error(messageOf(error)));
    return server;
  }

  private constructor(child: ChildProcess, context: ExtensionContext, log: LogOutputChannel) {
    this.child = child;
    this.log = log;
    this.client = new QuietClient("stet", "Stet", async () => child, this.clientOptions());
    const gutter = new LockGutter(context.extensionPath);
    const lockFiles = workspace.createFileSystemWatcher("**/.stetlocks");
    const lookAgain = (): void => this.lookAgain();
    this.parts = Disposable.from(
      gutter,
      lockFiles,
      lockFiles.onDidCreate(lookAgain),
      lockFiles.onDidChange(lookAgain),
      lockFiles.onDidDelete(lookAgain),
      // `stet review` may have run, in the editor's terminal or in another.
      window.onDidEndTerminalShellExecution(lookAgain),
      window.onDidChangeWindowState(lookAgain),
    );
    this.client.onNotification("stet/locks", (locks: Locks) => gutter.show(locks));
    this.client.onNotification(ShowMessageNotification.type, (message) => show(message, log));

    let lastWords = "";
    child.stderr?.on("data", (data: Buffer) => {
      lastWords = data.toString().trim();
    });
    child.on("close", (code, signal) => this.fail(`Stet has stopped (${signal ?? `exit ${code}`}). ${lastWords}`));
  }

  get isRunning(): boolean {
    return !this.hasEnded;
  }

  /** Runs one of the server's commands, which the user may cancel. */
  async execute(command: string, args: unknown[]): Promise<void> {
    try {
      await withProgressIfSlow((cancellation) =>
        this.client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args }, cancellation),
      );
    } catch (error) {
      // The server has told of a buffer that moved on.
      const told: number[] = [LSPErrorCodes.RequestCancelled, LSPErrorCodes.ContentModified];
      if (error instanceof CancellationError || (error instanceof ResponseError && told.includes(error.code))) return;
      if (!this.hasEnded) show({ type: MessageType.Error, message: `stet: ${messageOf(error)}` }, this.log);
    }
  }

  async stop(): Promise<void> {
    this.hasEnded = true;
    this.parts.dispose();
    await this.client.dispose().catch((error: unknown) => this.log.debug(messageOf(error)));
    this.child.kill();
  }

  private clientOptions(): LanguageClientOptions {
    return {
      documentSelector: SCHEMES.map((scheme) => ({ scheme })),
      outputChannel: this.log,
      initializationOptions,
      initializationFailedHandler: (error) => {
        // Without an answer of the server's, it has ended, and its last words say why.
        if (error instanceof ResponseError && error.code === ErrorCodes.InternalError) {
          this.fail(`Stet could not start: ${error.message}`);
        }
        return false;
      },
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue }),
        closed: () => ({ action: CloseAction.DoNotRestart }),
      },
      middleware: {
        didOpen: async (document, next) => (isServed(document) ? next(document) : undefined),
        handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(madeVisible)),
        executeCommand: (command, args) => this.execute(command, args),
      },
    };
  }

  private lookAgain(): void {
    if (!this.client.isRunning()) return;
    this.client
      .sendNotification(DidChangeWatchedFilesNotification.type, { changes: [] })
      .catch((error: unknown) => this.log.error(messageOf(error)));
  }

  private fail(why: string): void {
    if (this.hasEnded) return;
    void this.stop();
    void reportStopped(why);
  }
}
