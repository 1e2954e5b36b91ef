// Markdown's colours and keys. As a language of the editor, it would be parsed again at each keystroke, which is half
// of a keystroke's script. So a second state holds the language, and ordinary words reach it only after a pause.
import { deleteMarkupBackward, insertNewlineContinueMarkup, markdownLanguage } from "@codemirror/lang-markdown";
import { ensureSyntaxTree } from "@codemirror/language";
import {
  ChangeSet,
  EditorState,
  type Extension,
  Prec,
  RangeSet,
  RangeSetBuilder,
  type StateCommand,
  type Text,
} from "@codemirror/state";
import {
  type Command,
  Decoration,
  type DecorationSet,
  type EditorView,
  keymap,
  ViewPlugin,
  type ViewUpdate,
} from "@codemirror/view";
import { highlightTree } from "@lezer/highlight";
import type { Range } from "../api/types.ts";
import { highlighter } from "./highlighter.ts";

const PAUSE_MS = 400;
const PARSE_SLICE_MS = 20;
/** Parsing goes on to a multiple of this, so that scrolling seldom needs more. */
const PARSE_STEP = 20_000;
const LONGEST_WORDS = 40;
const MARKUP = /[\n\\`*_~^[\]<>|#&]/;
const ONLY_LINE_MARKUP = /^[\s\d.)>*+=[\]xX-]*$/;

function isAfterLineMarkup(text: Text, position: number): boolean {
  return ONLY_LINE_MARKUP.test(text.sliceString(text.lineAt(position).from, position));
}

/** Whether a change neither makes nor touches markup, as far as can be told without parsing. */
function changesOnlyWords(changes: ChangeSet, before: Text, colours: DecorationSet): boolean {
  let onlyWords = true;
  changes.iterChanges((from, to, _fromAfter, _toAfter, inserted) => {
    onlyWords &&=
      to - from + inserted.length <= LONGEST_WORDS &&
      !isAfterLineMarkup(before, from) &&
      !MARKUP.test(before.sliceString(from - 1, Math.min(to + 1, Math.max(to, before.lineAt(to).to))) + inserted);
    // What is typed at the edge of a colour, as at the end of a heading, may belong inside it.
    colours.between(from, to, (start, end) => {
      onlyWords &&= start < from && to < end;
    });
  });
  return onlyWords;
}

function differ(a: DecorationSet, b: DecorationSet, noChange: ChangeSet): boolean {
  let found = false;
  const note = (): void => {
    found = true;
  };
  RangeSet.compare([a], [b], noChange, { compareRange: note, comparePoint: note });
  return found;
}

class MarkdownColours {
  colours: DecorationSet = Decoration.none;
  private readonly view: EditorView;
  private parsed: EditorState;
  /** What the editor has, and `parsed` has not. */
  private unparsed: ChangeSet;
  private coloured: Range = { from: 0, to: 0 };
  private timer: ReturnType<typeof setTimeout> | undefined;

  constructor(view: EditorView) {
    this.view = view;
    this.parsed = EditorState.create({ doc: view.state.doc, extensions: markdownLanguage });
    this.unparsed = ChangeSet.empty(view.state.doc.length);
    this.recolour();
  }

  update({ changes, docChanged, startState, view }: ViewUpdate): void {
    const canWait = !docChanged || changesOnlyWords(changes, startState.doc, this.colours);
    if (docChanged) {
      this.unparsed = this.unparsed.compose(changes);
      this.colours = this.colours.map(changes);
      this.coloured = { from: changes.mapPos(this.coloured.from, -1), to: changes.mapPos(this.coloured.to, 1) };
      this.recolourAfter(PAUSE_MS);
    }
    const scrolled = view.viewport.from < this.coloured.from || view.viewport.to > this.coloured.to;
    if (scrolled || !canWait) this.recolour();
  }

  destroy(): void {
    clearTimeout(this.timer);
  }

  /** Runs a command that needs the syntax tree, and does to the editor what it did. */
  run(command: StateCommand): boolean {
    const { selection, readOnly } = this.view.state;
    if (readOnly || !this.treeUpTo(selection.main.to)) return false;
    return command({
      state: this.parsed.update({ selection }).state,
      dispatch: (done) => {
        const userEvent = done.isUserEvent("delete") ? "delete" : "input";
        this.view.dispatch({ changes: done.changes, selection: done.selection, scrollIntoView: true, userEvent });
      },
    });
  }

  /** Null if that takes more than a slice of time. The next call goes on from there. */
  private treeUpTo(position: number): ReturnType<typeof ensureSyntaxTree> {
    if (!this.unparsed.empty) this.parsed = this.parsed.update({ changes: this.unparsed }).state;
    const { length } = this.parsed.doc;
    this.unparsed = ChangeSet.empty(length);
    const end = Math.min(length, (Math.ceil(position / PARSE_STEP) + 1) * PARSE_STEP);
    return ensureSyntaxTree(this.parsed, end, PARSE_SLICE_MS);
  }

  private recolour(): void {
    clearTimeout(this.timer);
    const { viewport } = this.view;
    const tree = this.treeUpTo(viewport.to);
    if (!tree) {
      this.recolourAfter(0);
      return;
    }
    const builder = new RangeSetBuilder<Decoration>();
    const add = (from: number, to: number, style: string): void =>
      builder.add(from, to, Decoration.mark({ class: style }));
    highlightTree(tree, highlighter, add, viewport.from, viewport.to);
    this.colours = builder.finish();
    this.coloured = viewport;
  }

  private recolourAfter(delay: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => {
      const before = this.colours;
      this.recolour();
      if (differ(before, this.colours, this.unparsed)) this.view.dispatch();
    }, delay);
  }
}

const plugin = ViewPlugin.fromClass(MarkdownColours, { decorations: ({ colours }) => colours });

const continueList: Command = (view) => view.plugin(plugin)?.run(insertNewlineContinueMarkup) ?? false;
const deleteMarkup: Command = (view) =>
  isAfterLineMarkup(view.state.doc, view.state.selection.main.head) &&
  (view.plugin(plugin)?.run(deleteMarkupBackward) ?? false);

export const markdown: Extension = [
  Prec.high(plugin),
  EditorState.languageData.of(() => [{ commentTokens: { block: { open: "<!--", close: "-->" } } }]),
  keymap.of([
    { key: "Enter", run: continueList },
    { key: "Backspace", run: deleteMarkup },
  ]),
];
