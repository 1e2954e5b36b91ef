// Paints what the server says is locked. Between its notifications, the editor moves the paint with the text.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import {
  type DecorationOptions,
  Disposable,
  MarkdownString,
  OverviewRulerLane,
  Range,
  type TextEditor,
  type TextEditorDecorationType,
  ThemeColor,
  Uri,
  window,
  workspace,
} from "vscode";
import type { Range as ProtocolRange } from "vscode-languageclient";

interface Lock {
  range: ProtocolRange;
  kind: "keep" | "add-only";
  message: string;
}

/** The parameters of `stet/locks`. */
export interface Locks {
  uri: string;
  version: number;
  locks: Lock[];
}

/** A remote window would fetch a file only once it is needed, and show the lock without it meanwhile. */
function inlined(svg: string): Uri {
  return Uri.parse(`data:image/svg+xml;base64,${readFileSync(svg, "base64")}`);
}

function onFirstLine({ range: { start }, message }: Lock, editor: TextEditor): DecorationOptions {
  const hoverMessage = new MarkdownString().appendText(`Stet: ${message}`);
  return { range: editor.document.lineAt(start.line).range, hoverMessage };
}

export class LockGutter implements Disposable {
  private readonly byUri = new Map<string, Locks>();
  // Only on a lock's first line, since an icon in the gutter takes the place of a breakpoint.
  private readonly icons: Map<Lock["kind"], TextEditorDecorationType>;
  private readonly extent = window.createTextEditorDecorationType({
    isWholeLine: true,
    backgroundColor: new ThemeColor("stet.lockedBackground"),
    overviewRulerColor: new ThemeColor("stet.lockedRuler"),
    overviewRulerLane: OverviewRulerLane.Left,
  });
  private readonly listeners = Disposable.from(
    window.onDidChangeVisibleTextEditors(() => this.paint()),
    workspace.onDidCloseTextDocument((document) => this.byUri.delete(document.uri.toString())),
  );

  constructor(extensionFolder: string) {
    const iconOf = (kind: Lock["kind"]): TextEditorDecorationType =>
      window.createTextEditorDecorationType({
        gutterIconPath: inlined(join(extensionFolder, "icons", `${kind}.svg`)),
        gutterIconSize: "contain",
      });
    this.icons = new Map((["keep", "add-only"] as const).map((kind) => [kind, iconOf(kind)]));
  }

  show(locks: Locks): void {
    this.byUri.set(locks.uri, locks);
    this.paint();
  }

  dispose(): void {
    Disposable.from(this.listeners, this.extent, ...this.icons.values()).dispose();
  }

  private paint(): void {
    for (const editor of window.visibleTextEditors) {
      const known = this.byUri.get(editor.document.uri.toString());
      if (known?.version !== editor.document.version) continue;
      const lines = known.locks.map(({ range }) => new Range(range.start.line, 0, range.end.line, range.end.character));
      editor.setDecorations(this.extent, lines);
      for (const [kind, icon] of this.icons) {
        const firstLines = known.locks.filter((lock) => lock.kind === kind).map((lock) => onFirstLine(lock, editor));
        editor.setDecorations(icon, firstLines);
      }
    }
  }
}
