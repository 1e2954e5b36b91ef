// What every editor has. Colours and type are in styles/editor.css.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { search, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import { EditorView, keymap, tooltips } from "@codemirror/view";
import type { TextFile } from "../api/types.ts";
import { languageSupport } from "./languages.ts";

const SEARCH_LABELS = {
  next: "Next",
  previous: "Previous",
  replace: "Replace",
  "replace all": "Replace all",
  "match case": "Case",
  regexp: "Regex",
  "by word": "Word",
};

/** That of the first line that opens a block, or else the language's habit. */
export function indentIn({ text, language }: Pick<TextFile, "text" | "language">): string {
  const used = /^\S.*[:{[(]\n+(\t| {2,8})[^\s*]/m.exec(text.slice(0, 100_000))?.[1];
  return (
    used ?? (language === "go" ? "\t" : /python|rust|java$|kotlin|csharp|php|swift/.test(language) ? "    " : "  ")
  );
}

export function editorBasics(file: Pick<TextFile, "path" | "language" | "prose" | "text">): Extension {
  return [
    EditorView.cspNonce.of(document.querySelector<HTMLElement>("[nonce]")?.nonce ?? ""),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({
      "aria-label": file.path,
      tabindex: "0",
      ...(file.prose && { spellcheck: "true", autocapitalize: "sentences", autocorrect: "on" }),
    }),
    history(),
    indentUnit.of(indentIn(file)),
    search({ top: true }),
    EditorState.phrases.of(SEARCH_LABELS),
    tooltips({ tooltipSpace: (view) => view.dom.getBoundingClientRect() }),
    languageSupport(file.language),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  ];
}
