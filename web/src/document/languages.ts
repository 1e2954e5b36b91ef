// Syntax colours, by the server's name for the language.
import { javascriptLanguage, jsxLanguage, tsxLanguage, typescriptLanguage } from "@codemirror/lang-javascript";
import { type Language, StreamLanguage, type StreamParser, syntaxHighlighting } from "@codemirror/language";
import { c, cpp, csharp, java, kotlin } from "@codemirror/legacy-modes/mode/clike";
import { css } from "@codemirror/legacy-modes/mode/css";
import { go } from "@codemirror/legacy-modes/mode/go";
import { json } from "@codemirror/legacy-modes/mode/javascript";
import { lua } from "@codemirror/legacy-modes/mode/lua";
import { python } from "@codemirror/legacy-modes/mode/python";
import { ruby } from "@codemirror/legacy-modes/mode/ruby";
import { rust } from "@codemirror/legacy-modes/mode/rust";
import { shell } from "@codemirror/legacy-modes/mode/shell";
import { toml } from "@codemirror/legacy-modes/mode/toml";
import { html, xml } from "@codemirror/legacy-modes/mode/xml";
import { yaml } from "@codemirror/legacy-modes/mode/yaml";
import type { Extension } from "@codemirror/state";
import { highlighter } from "./highlighter.ts";
import { markdown } from "./markdown.ts";

const GRAMMARS: Record<string, Language> = {
  javascript: jsxLanguage,
  strudel: javascriptLanguage,
  typescript: typescriptLanguage,
  tsx: tsxLanguage,
};

const TOKENIZERS: Record<string, StreamParser<unknown>> = {
  bash: shell,
  c,
  cpp,
  csharp,
  css,
  go,
  html,
  java,
  json,
  kotlin,
  lua,
  python,
  ruby,
  rust,
  toml,
  xml,
  yaml,
  jsonc: json,
  jsonl: json,
  zsh: shell,
};

export function languageNamed(name: string): Language | undefined {
  const tokenizer = Object.hasOwn(TOKENIZERS, name) && TOKENIZERS[name];
  if (tokenizer) GRAMMARS[name] ??= StreamLanguage.define(tokenizer);
  return Object.hasOwn(GRAMMARS, name) ? GRAMMARS[name] : undefined;
}

export function languageSupport(language: string): Extension {
  if (language === "markdown" || language === "notebook") return markdown;
  return [languageNamed(language) ?? [], syntaxHighlighting(highlighter)];
}
