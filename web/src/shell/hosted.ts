// Nothing goes to a hosted model until the user has said so, once for each provider and folder.
import { actions, button } from "../ui/buttons.ts";
import { openDialog } from "../ui/dialog.ts";
import { h } from "../ui/dom.ts";
import { listed } from "../ui/format.ts";
import type { PageContext } from "./page.ts";

/** Gadfly reads unasked, so leave for that covers requests too, and not the other way round. */
export function gadflyConsentKey(provider: string): string {
  return `consent:${provider}`;
}

/** Says whether a request may go out, after asking about each hosted provider that has no leave yet. */
export async function maySend({ status, stored }: PageContext): Promise<boolean> {
  const requestKey = (provider: string): string => `request-consent:${provider}`;
  const unasked = status.hostedProviders.filter(
    (provider) => !stored.get(gadflyConsentKey(provider), false) && !stored.get(requestKey(provider), false),
  );
  if (unasked.length === 0) return true;
  let allowed = false;
  await openDialog(`May ${listed(unasked)} read your files?`, (close) => {
    const allow = (): void => {
      allowed = true;
      for (const provider of unasked) stored.set(requestKey(provider), true);
      close();
    };
    return h(
      "div",
      "stack",
      h(
        "p",
        {},
        "Each request, the text that it is about and related passages from this folder would leave this machine.",
      ),
      h("p", "hint", "You are asked once for this folder."),
      actions(button("Allow", allow, "primary"), button("Cancel", close)),
    );
  });
  return allowed;
}
