// The classes that styles/editor.css colours.
import { type Highlighter, tagHighlighter, tags } from "@lezer/highlight";

export const highlighter: Highlighter = tagHighlighter([
  { tag: tags.heading1, class: "t-heading t-h1" },
  { tag: tags.heading2, class: "t-heading t-h2" },
  { tag: tags.heading, class: "t-heading" },
  { tag: tags.strong, class: "t-strong" },
  { tag: [tags.emphasis, tags.quote], class: "t-emphasis" },
  { tag: tags.strikethrough, class: "t-struck" },
  { tag: tags.link, class: "t-link" },
  { tag: tags.monospace, class: "t-code" },
  { tag: [tags.processingInstruction, tags.contentSeparator, tags.url, tags.meta], class: "t-markup" },
  { tag: tags.comment, class: "t-comment" },
  { tag: [tags.keyword, tags.labelName, tags.tagName], class: "t-keyword" },
  { tag: [tags.string, tags.regexp], class: "t-string" },
  { tag: [tags.number, tags.bool, tags.atom, tags.null], class: "t-constant" },
  { tag: [tags.typeName, tags.className], class: "t-type" },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], class: "t-name" },
  { tag: tags.definition(tags.variableName), class: "t-name" },
]);
