import { expect, test } from "vitest";
import { EventStreamParser } from "../../../web/src/api/event-stream.ts";
import { textOf } from "../../../web/src/document/draft.ts";
import { withExtension, withSuffix } from "../../../web/src/files/paths.ts";
import { searchIn } from "../../../web/src/files/search.ts";
import { href, parseRoute } from "../../../web/src/shell/route.ts";
import { costOf, sentence } from "../../../web/src/ui/format.ts";
import { wordCount } from "../../../web/src/write/word-count.ts";

test("events read the same wherever the stream is cut", () => {
  const stream = 'event: text\ndata: "a\\n\\nb\u2028"\n\n: still working\n\nevent: result\ndata: []\n\n';
  for (let cut = 0; cut <= stream.length; cut++) {
    const parser = new EventStreamParser();
    expect([...parser.push(stream.slice(0, cut)), ...parser.push(stream.slice(cut))]).toEqual([
      { name: "text", data: "a\n\nb\u2028" },
      { name: "result", data: [] },
    ]);
  }
});

test("any file name survives the address bar", () => {
  const subject = "a b/50% #1?é.md";
  expect(parseRoute(href("write", subject))).toEqual({ page: "write", subject });
  expect(parseRoute("#/write/%zz").page).toBe("files");
});

test("search puts names before folders, and ignores case and accents", () => {
  const find = searchIn(["cafe/menu.md", "my-Café.md", "cafeteria.md", "other.md", "cache-free.md"]);
  expect(find("cafe")).toEqual(["cafeteria.md", "my-Café.md", "cafe/menu.md", "cache-free.md"]);
  expect(find("menu cafe")).toEqual(["cafe/menu.md"]);
});

test("names for new files", () => {
  expect(["v1.2/notes", "a.py"].map(withExtension)).toEqual(["v1.2/notes.md", "a.py"]);
  expect(["a.b/c.md", "a.b/c"].map((path) => withSuffix(path, "-x"))).toEqual(["a.b/c-x.md", "a.b/c-x"]);
});

test("words are counted without markup, and by character where a script has no gaps", () => {
  expect(wordCount(textOf("# It’s well-known—really\n\n- 日本語"))).toBe(6);
  expect(wordCount(textOf("one two\n".repeat(5000)))).toBe(10_000);
});

test("an unknown price is never shown as free", () => {
  const usage = { calls: 1, inputTokens: 1000, outputTokens: 200, cost: 0.002, unpricedCalls: 0 };
  expect(costOf(usage)).toBe("1,200 tokens · $0.0020");
  expect(costOf({ ...usage, cost: null })).toBe("1,200 tokens · price unknown");
});

test("a sentence that starts with a file's name keeps its case", () => {
  expect(["it failed", "a.md is gone"].map(sentence)).toEqual(["It failed.", "a.md is gone."]);
});
