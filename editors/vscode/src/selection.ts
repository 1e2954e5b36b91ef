import { window } from "vscode";
import { isServed, type Server } from "./server.ts";

/** Asks what to do. The server refuses if the text is by then no longer the one that was selected in. */
export async function editSelection(server: Server): Promise<void> {
  const editor = window.activeTextEditor;
  if (editor?.selections.length !== 1 || editor.selection.isEmpty) {
    return void window.showInformationMessage("Select one stretch of text first. Stet changes nothing outside it.");
  }
  const { document } = editor;
  if (!isServed(document)) {
    return void window.showInformationMessage("Stet cannot edit this: it is very large, or not a file's own text.");
  }
  const [start, end] = [editor.selection.start, editor.selection.end].map(({ line, character }) => ({
    line,
    character,
  }));
  const place = { uri: document.uri.toString(), version: document.version, range: { start, end } };
  const request = await window.showInputBox({
    title: "Stet: Edit the Selection",
    prompt: "Only the selection may change, and Undo takes it back.",
    placeHolder: "What should change? With no model: change X to Y",
  });
  // A file that is opened again counts its versions afresh.
  if (request?.trim() && !document.isClosed) await server.execute("stet.selection.edit", [{ ...place, request }]);
}
