import { iconButton } from "./buttons.ts";
import { type Child, h } from "./dom.ts";

/** Resolves when it is closed. */
export function openDialog(title: string, content: (close: () => void) => Child): Promise<unknown> {
  const dialog = h("dialog", { "aria-label": title });
  const close = (): void => dialog.close();
  dialog.append(
    h("div", "dialog-head", h("h2", {}, title), iconButton("close", "Close", close)),
    h("div", "dialog-body", content(close)),
  );
  dialog.addEventListener("close", () => dialog.remove());
  document.body.append(dialog);
  dialog.showModal();
  return new Promise((closed) => dialog.addEventListener("close", closed));
}
