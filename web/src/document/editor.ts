// What every editor has. Colours and type are in styles/editor.css.
import { defaultKeymap, history, historyKeymap } from "@codemirror/commands";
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

export function editorBasics(file: Pick<TextFile, "path" | "language" | "prose">): Extension {
  return [
    EditorView.cspNonce.of(document.querySelector<HTMLElement>("[nonce]")?.nonce ?? ""),
    EditorView.lineWrapping,
    EditorView.contentAttributes.of({
      "aria-label": file.path,
      tabindex: "0",
      ...(file.prose && { spellcheck: "true", autocapitalize: "sentences", autocorrect: "on" }),
    }),
    history(),
    search({ top: true }),
    EditorState.phrases.of(SEARCH_LABELS),
    tooltips({ tooltipSpace: (view) => view.dom.getBoundingClientRect() }),
    languageSupport(file.language),
    keymap.of([...defaultKeymap, ...historyKeymap, ...searchKeymap]),
  ];
}
