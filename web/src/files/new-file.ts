import { api } from "../api/routes.ts";
import { href } from "../shell/route.ts";
import { actions, button } from "../ui/buttons.ts";
import { openDialog } from "../ui/dialog.ts";
import { fill, h } from "../ui/dom.ts";
import { errorNote } from "../ui/notes.ts";
import { nameOf, needsConverting, withExtension } from "./paths.ts";

export function askForNewFile(suggested: string): void {
  void openDialog("New file", (close) => {
    const name = h("input", { value: suggested, placeholder: "essays/first-draft", required: true, autofocus: true });
    const problem = h("div");
    const form = h(
      "form",
      "stack",
      h("label", "field", "Name", name),
      h("p", "hint", "Without an extension it becomes a Markdown draft. A slash makes a folder."),
      problem,
      actions(h("button", "button primary", "Create"), button("Cancel", close)),
    );
    form.addEventListener("submit", async (event) => {
      event.preventDefault();
      try {
        if (!nameOf(name.value).trim()) throw new Error("give the file a name, such as `first draft`");
        if (needsConverting(name.value.trim()))
          throw new Error("Stet writes only plain text, so leave that extension out");
        const file = await api.createFile(withExtension(name.value.trim()));
        location.hash = href(file.prose ? "write" : "edit", file.path);
      } catch (error) {
        fill(problem, errorNote(error));
      }
    });
    name.setSelectionRange(suggested.length, suggested.length);
    return form;
  });
}
