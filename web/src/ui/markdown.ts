// A model's Markdown as elements. HTML in it stays text, no image is loaded, and a link leads only to the web.
import { markdownLanguage } from "@codemirror/lang-markdown";
import { styled, syntaxStyles } from "./code.ts";
import { type Child, h } from "./dom.ts";

type SyntaxNode = ReturnType<typeof markdownLanguage.parser.parse>["topNode"];

const TAGS: Record<string, keyof HTMLElementTagNameMap> = {
  Paragraph: "p",
  Emphasis: "em",
  StrongEmphasis: "strong",
  Strikethrough: "s",
  InlineCode: "code",
  HorizontalRule: "hr",
  HardBreak: "br",
  HTMLBlock: "p",
  Task: "p",
};
/** What lies between the children of these is only layout. */
const CONTAINERS: Record<string, keyof HTMLElementTagNameMap> = {
  Blockquote: "blockquote",
  BulletList: "ul",
  OrderedList: "ol",
  ListItem: "li",
  Table: "table",
  TableHeader: "tr",
  TableRow: "tr",
};
const MARKUP = /^(?:Header|Quote|List|Emphasis|Code|Strikethrough)Mark$|^TableDelimiter$/;
const FENCE_NAMES: Record<string, string> = {
  js: "javascript",
  ts: "typescript",
  py: "python",
  sh: "bash",
  yml: "yaml",
};

function childrenOf(node: SyntaxNode): SyntaxNode[] {
  const children: SyntaxNode[] = [];
  for (let child = node.firstChild; child; child = child.nextSibling) children.push(child);
  return children;
}

class Renderer {
  private readonly source: string;

  constructor(source: string) {
    this.source = source;
  }

  blocks(node: SyntaxNode): Child[] {
    return childrenOf(node).map((child) => this.render(child));
  }

  private text(node: SyntaxNode | null): string {
    return node ? this.source.slice(node.from, node.to) : "";
  }

  private inline(node: SyntaxNode, from = node.from, to = node.to): Child[] {
    const pieces: Child[] = [];
    let at = from;
    for (const child of childrenOf(node).filter((child) => from <= child.from && child.to <= to)) {
      pieces.push(this.source.slice(at, child.from), this.render(child));
      at = child.to;
    }
    return [pieces, this.source.slice(at, to)];
  }

  private link(node: SyntaxNode): Child {
    const href = this.text(node.getChild("URL"));
    const [opening, closing] = node.getChildren("LinkMark");
    if (!/^https?:\/\//i.test(href) || !opening || !closing) return this.text(node);
    const attributes = { href, title: href, target: "_blank", rel: "noreferrer noopener" };
    return h("a", attributes, this.inline(node, opening.to, closing.from));
  }

  private code(node: SyntaxNode): Child {
    const code = node.getChildren("CodeText").reduce((all, part) => all + this.text(part), "");
    const name = this.text(node.getChild("CodeInfo")).toLowerCase();
    return h("pre", { tabindex: "0" }, h("code", {}, styled(code, syntaxStyles(code, FENCE_NAMES[name] ?? name))));
  }

  private render(node: SyntaxNode): Child {
    const { name } = node;
    const container = CONTAINERS[name];
    const start = name === "OrderedList" && String(Number.parseInt(this.text(node), 10));
    if (container) return h(container, { start }, this.blocks(node));
    if (MARKUP.test(name)) return null;
    if (name === "Link") return this.link(node);
    if (name === "FencedCode" || name === "CodeBlock") return this.code(node);
    if (name === "Escape") return this.text(node).slice(1);
    if (name === "TableCell") return h(node.parent?.name === "TableHeader" ? "th" : "td", {}, this.inline(node));
    const tag = name.includes("Heading") ? "h3" : TAGS[name];
    return tag ? h(tag, {}, tag !== "hr" && tag !== "br" && this.inline(node)) : this.text(node);
  }
}

export function markdown(source: string): HTMLElement {
  return h("div", "markdown", new Renderer(source).blocks(markdownLanguage.parser.parse(source).topNode));
}
