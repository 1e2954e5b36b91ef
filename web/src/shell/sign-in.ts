import { offline } from "../api/client.ts";
import { openDialog } from "../ui/dialog.ts";
import { fill, h } from "../ui/dom.ts";
import { emptyState, errorNote, withCode } from "../ui/notes.ts";

/** The token travels in a header, since a proxy in front of a shared server logs each URL. */
async function enter(typed: string): Promise<void> {
  const token = /[?&]token=([^&#]+)/.exec(typed)?.[1] ?? typed;
  // A header holds bytes, one to a character.
  const headers = { Authorization: `Bearer ${String.fromCharCode(...new TextEncoder().encode(token))}` };
  const { ok } = await fetch("/sign-in", { headers })
    .then(() => fetch("/api/status"))
    .catch(() => Promise.reject(offline()));
  if (!ok) throw new Error("that is not this server’s token. Each start of `stet serve` prints a new one");
}

function tokenForm(onEntered: () => void): HTMLElement {
  const token = h("input", { type: "password", "aria-label": "Token", placeholder: "Token", required: true });
  const problem = h("div");
  const form = h(
    "form",
    "stack",
    h("p", {}, withCode("Enter the token, or the address that `stet serve` printed. Unsaved text is safe.")),
    h("div", "actions sign-in", token, h("button", "button primary", "Open")),
    problem,
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    enter(token.value.trim()).then(onEntered, (error) => fill(problem, errorNote(error)));
  });
  return form;
}

export function signIn(onEntered: () => void): HTMLElement {
  return emptyState("This server needs its token", tokenForm(onEntered));
}

/** For a page that is open already. */
export function askForToken(): Promise<unknown> {
  return openDialog("This server needs its token", tokenForm);
}
