import { EditorState, type TransactionSpec } from "@codemirror/state";
import { afterEach, beforeEach, describe, expect, test, vi } from "vitest";
import type { GadflyAction } from "../../../web/src/api/types.ts";
import { Analyzer, DEBOUNCE_MS } from "../../../web/src/write/analyzer.ts";
import { changeFlags, endComposition, flagField, flagsOf } from "../../../web/src/write/flags.ts";
import { packActions } from "../../../web/src/write/packed.ts";
import type { Question } from "../../../web/src/write/worker.ts";

const TEXT = "It is very good.";

function annotate(from: number, quote: string): GadflyAction {
  const anchor = { blockId: "", from, to: from + quote.length, quote };
  const words = { explanation: "", rule: "", question: "", ruleId: "", source: "builtin" as const };
  return { type: "annotate", annotation: { id: quote, anchor, category: "clarity", severity: "low", ...words } };
}

const blank = EditorState.create({ doc: TEXT, extensions: flagField });
const flagged = blank.update({ effects: changeFlags.of(packActions([annotate(6, "very")], TEXT)) }).state;
const starts = (state: EditorState) => flagsOf(state).map(({ anchor }) => anchor.from);

test.each([
  ["before it", { from: 0, insert: "😀 " }, [9]],
  ["a comma after it", { from: 10, insert: "," }, [6]],
  ["inside it", { from: 8, insert: "x" }, []],
  ["onto its start", { from: 6, insert: "e" }, []],
  ["away the gap after it", { from: 10, to: 11 }, []],
  ["over it", { from: 3, to: 12, insert: "very" }, []],
])("typing %s", (_, changes, expected) => {
  expect(starts(flagged.update({ changes }).state)).toEqual(expected);
});

test("a flag is left alone until a composition ends", () => {
  const composing = flagged.update({ changes: { from: 8, insert: "に" }, userEvent: "input.type.compose" }).state;
  expect(starts(composing)).toEqual([6]);
  expect(starts(composing.update({ effects: endComposition.of(null) }).state)).toEqual([]);
});

test("an annotation that does not fit the text lands nowhere", () => {
  const effects = changeFlags.of(packActions([annotate(0, "good"), annotate(90, "far")], TEXT));
  expect(starts(blank.update({ effects }).state)).toEqual([]);
});

describe("the analyzer", () => {
  const calls: { body: Question; signal: AbortSignal; answer: (actions: GadflyAction[]) => void }[] = [];

  function setUp() {
    const editor = {
      state: blank,
      composing: false,
      viewport: { from: 0, to: TEXT.length },
      dispatch: (spec: TransactionSpec) => {
        editor.state = editor.state.update(spec).state;
      },
    };
    const analyzer = new Analyzer({
      noteId: "a.md",
      editor,
      ask: (body, { signal }) =>
        new Promise((resolve) =>
          calls.push({ body, signal, answer: (actions) => resolve(packActions(actions, body.plainText)) }),
        ),
      mayUseModel: () => true,
      onBusy: () => {},
      onOutcome: () => {},
    });
    const type = (from: number, insert: string) => {
      const changes = editor.state.changes({ from, insert });
      editor.dispatch({ changes });
      analyzer.noteChange(changes);
    };
    return { editor, analyzer, type };
  }

  beforeEach(() => {
    vi.useFakeTimers();
    calls.length = 0;
  });
  afterEach(() => vi.useRealTimers());

  test("waits for a pause, then asks the rules and only then the model", async () => {
    const { type } = setUp();
    type(16, " a");
    await vi.advanceTimersByTimeAsync(399);
    type(0, "b ");
    await vi.advanceTimersByTimeAsync(399);
    expect(calls).toEqual([]);
    await vi.advanceTimersByTimeAsync(300);
    expect(calls.map(({ body }) => body.builtinOnly)).toEqual([true]);
    calls[0]?.answer([]);
    await vi.advanceTimersByTimeAsync(100);
    const changedRanges = [
      { from: 0, to: 2 },
      { from: 18, to: 20 },
    ];
    expect(calls[1]?.body).toMatchObject({ builtinOnly: false, docVersion: 2, changedRanges });
  });

  test("aborts a stale request, ignores its answer and keeps its ranges", async () => {
    const { editor, type } = setUp();
    type(16, " a");
    await vi.advanceTimersByTimeAsync(DEBOUNCE_MS);
    type(18, "b");
    expect(calls[0]?.signal.aborted).toBe(true);
    calls[0]?.answer([annotate(6, "very")]);
    await vi.advanceTimersByTimeAsync(DEBOUNCE_MS);
    expect(starts(editor.state)).toEqual([]);
    expect(calls[1]?.body.changedRanges).toEqual([{ from: 16, to: 19 }]);
  });

  test("sends nothing during a composition or in quiet mode", async () => {
    const { editor, analyzer, type } = setUp();
    editor.composing = true;
    type(0, "に");
    await vi.advanceTimersByTimeAsync(5000);
    editor.composing = false;
    analyzer.quiet = true;
    type(0, "a");
    await vi.advanceTimersByTimeAsync(5000);
    expect(calls).toEqual([]);
  });
});
