import { h } from "../ui/dom.ts";
import { emptyState, withCode } from "../ui/notes.ts";

/** The token travels in a header, since a proxy in front of a shared server logs each URL. */
async function enter(token: string): Promise<void> {
  // A header holds bytes, one to a character.
  const bytes = String.fromCharCode(...new TextEncoder().encode(token));
  await fetch("/sign-in", { headers: { Authorization: `Bearer ${bytes}` } }).catch(() => undefined);
  location.assign("/");
}

export function signIn(): HTMLElement {
  const token = h("input", { type: "password", "aria-label": "Token", placeholder: "Token", required: true });
  const form = h("form", "actions", token, h("button", "button primary", "Open"));
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    void enter(token.value.trim());
  });
  return emptyState(
    "This server needs its token",
    h("p", {}, withCode("Open the address that `stet serve` printed, or enter the token. Unsaved text is safe.")),
    form,
  );
}
