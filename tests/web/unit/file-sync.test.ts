import type { ChangeSpec } from "@codemirror/state";
import { ChangeSet } from "@codemirror/state";
import { afterEach, expect, test, vi } from "vitest";
import { ApiError } from "../../../web/src/api/client.ts";
import { api } from "../../../web/src/api/routes.ts";
import { FileSync, textOf } from "../../../web/src/document/file-sync.ts";
import { Trackers } from "../../../web/src/document/tracker.ts";

const PROSE = { encoding: "utf-8", language: "markdown", prose: true } as const;

function setUp(content: string) {
  const trackers = new Trackers();
  let text = textOf(content);
  const change = (spec: ChangeSpec) => {
    const changes = ChangeSet.of(spec, text.length);
    text = changes.apply(text);
    trackers.record(changes);
  };
  const file = { path: "a.md", text: content, revision: "r1", ...PROSE };
  const host = { text: () => text, track: () => trackers.begin(text), applyIncoming: change, onState: () => {} };
  return { sync: new FileSync(file, host), change, text: () => text.toString() };
}

afterEach(() => vi.restoreAllMocks());

test("what is typed while a merge is away is kept, and still counts as unsaved", async () => {
  const { sync, change, text } = setUp("red fox");
  change({ from: 7, insert: "es" });
  const save = vi.spyOn(api, "save").mockRejectedValueOnce(new ApiError("stale", "", ""));
  save.mockImplementationOnce(async () => {
    change({ from: 0, insert: "Two " });
    return { revision: "r2", incoming: [{ from: 0, to: 3, insert: "grey" }], notices: [] };
  });
  await sync.sync();
  expect(save.mock.lastCall?.[0]).toEqual({ path: "a.md", revision: "r1", text: "red foxes", base: "red fox" });
  expect([text(), sync.base.toString(), sync.revision]).toEqual(["Two grey foxes", "grey foxes", "r2"]);
  expect(sync.state.kind).toBe("unsaved");
});

test.each([
  ["needs_user", "conflict"],
  ["not_found", "deleted"],
  ["offline", "failed"],
])("a save that fails with %s keeps the text and its base", async (kind, state) => {
  const { sync, change, text } = setUp("red");
  change({ from: 3, insert: " fox" });
  vi.spyOn(api, "save").mockRejectedValue(new ApiError(kind, "", ""));
  expect(await sync.sync()).toBe(false);
  expect([sync.state.kind, text(), sync.base.toString()]).toEqual([state, "red fox", "red"]);
});

test("a save that is away while a conflict is settled keeps its old base", async () => {
  const { sync, change } = setUp("red");
  change({ from: 0, to: 3, insert: "blue" });
  const save = vi.spyOn(api, "save").mockRejectedValue(new ApiError("stale", "", ""));
  vi.spyOn(api, "revision").mockResolvedValue({ revision: "r2" });
  void sync.sync();
  await sync.rebase(async () => {
    change({ from: 0, to: 4, insert: "grey" });
    return { path: "a.md", text: "grey", revision: "r2", ...PROSE };
  });
  expect(save.mock.calls.map(([{ base }]) => base)).toEqual([undefined, "red"]);
  expect(sync.state.kind).toBe("saved");
});

test("a file too large to merge is taken whole only if nothing was typed", async () => {
  const { sync, change, text } = setUp("red");
  vi.spyOn(api, "save").mockRejectedValue(new ApiError("limit", "", ""));
  const revision = vi.spyOn(api, "revision").mockResolvedValue({ revision: "r2" });
  vi.spyOn(api, "file").mockResolvedValue({ path: "a.md", text: "grey", revision: "r2", ...PROSE });
  await sync.sync();
  expect([sync.state.kind, text()]).toEqual(["saved", "grey"]);
  change({ from: 4, insert: " fox" });
  await sync.sync();
  expect(sync.state.kind).toBe("failed");
  revision.mockResolvedValue({ revision: "r3" });
  await sync.sync();
  expect([sync.state.kind, text()]).toEqual(["unmergeable", "grey fox"]);
});
