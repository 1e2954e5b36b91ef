import { type Child, h } from "./dom.ts";
import { type IconName, icon } from "./icons.ts";
import { toast, toastError } from "./notes.ts";

type Action = () => unknown;

export const MOD_KEY: string = /Mac|iPhone|iPad/.test(navigator.userAgent) ? "⌘" : "Ctrl";

/** Ignores clicks while its action runs, and reports a failure. It is not disabled meanwhile, so it keeps the focus. */
export function button(label: Child, action: Action, style = ""): HTMLButtonElement {
  const element = h("button", { type: "button", class: `button ${style}` }, label);
  element.addEventListener("click", async () => {
    if (element.ariaBusy) return;
    element.ariaBusy = "true";
    try {
      await action();
    } catch (error) {
      toastError(error);
    } finally {
      element.ariaBusy = null;
    }
  });
  return element;
}

export async function copy(text: string): Promise<void> {
  if (!navigator.clipboard) throw new Error("the browser lets a page copy only over HTTPS, or on this machine");
  await navigator.clipboard.writeText(text);
  toast("Copied.");
}

export function iconButton(name: IconName, label: string, action: Action): HTMLButtonElement {
  const element = button(icon(name), action, "plain square");
  element.title = element.ariaLabel = label;
  return element;
}

export function actions(...children: Child[]): HTMLElement {
  return h("div", "actions", children);
}

/** Buttons of which exactly one is pressed. */
export function segmented<Value extends string>(
  label: string,
  choices: Record<Value, string>,
  chosen: NoInfer<Value>,
  choose: (value: Value) => void,
): HTMLElement {
  const group = h("div", { class: "segmented", role: "group", "aria-label": label });
  for (const value of Object.keys(choices) as Value[]) {
    const choice = h("button", { type: "button", value, "aria-pressed": String(value === chosen) }, choices[value]);
    choice.addEventListener("click", () => {
      for (const other of group.children) other.ariaPressed = String(other === choice);
      choose(value);
    });
    group.append(choice);
  }
  return group;
}
