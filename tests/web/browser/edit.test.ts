import { expect, test } from "vitest";
import { type App, hostedProviders, openApp } from "./support/app.ts";
import { answering, BOTH, DAY, DESIGN, design, marking, replacing } from "./support/replies.ts";

const onDisk = (app: App) => expect.poll(() => app.read("design.md"));
const proposed = (app: App) => expect.poll(() => app.texts(".added-words"));
const statuses = (app: App) => expect.poll(() => app.texts(".changes .status"));
const inText = (app: App, name: string) => app.page.locator(".cm-content").getByRole("button", { name, exact: true });
const A_DAY = DESIGN.replace("hour", "day");

test("an edit from a question back to changes in the text, one of them held back", async () => {
  const asking = { text: { actionable: false, questions: ["For how long?"] } };
  const script = [
    { model: "small", replies: [asking, marking("## Cache")] },
    { model: "main", replies: [BOTH] },
  ];
  const app = await openApp({ ...design, script });
  await app.request("keep entries longer");
  await app.sees("For how long?");
  await app.request("make it a day");
  await proposed(app).toEqual(["day", "forever"]);
  expect(await app.texts(".struck-words.held")).toEqual(["twice"]);
  await app.sees("only about “Cache”");
  expect((await app.modelRequests())[1]?.text).toContain("For how long?");
  expect((await app.texts(".cost")).at(-1)).toMatch(/\d tokens/);
  await app.expectAccessible();
  expect(app.read("design.md")).toBe(DESIGN);

  await app.type("Home", "Typed meanwhile.\n\n");
  await app.click("Accept 1 change");
  await onDisk(app).toBe(`Typed meanwhile.\n\n${A_DAY}`);
  await app.click("Accept anyway");
  await expect.poll(app.editorText).toBe(`Typed meanwhile.\n\n${A_DAY.replace("twice", "forever")}`);
});

test("marks wait when the user has asked to see them, and outlive a reload", async () => {
  const app = await openApp({ ...design, script: answering(BOTH) });
  await app.page.getByLabel("Show where first").check();
  await app.request("change both");
  await app.sees("% confident");
  await app.page.reload();
  await app.click("Drop the mark on Queue");
  expect(await app.texts(".marked.modify")).toContain("Entries live one hour.");
  await app.expectAccessible();
  await app.click("Generate");
  await statuses(app).toEqual(["", "Held back"]);
});

test("Ctrl Z takes back whatever happened last: a rejection, an accepted change, then typing", async () => {
  const app = await openApp({ ...design, script: answering(BOTH) });
  await app.type("Home", "Intro.\n\n");
  await app.request("change both");
  await inText(app, "Accept").first().click();
  await statuses(app).toEqual(["Accepted", ""]);
  await inText(app, "Reject").click();
  await statuses(app).toEqual(["Accepted", "Rejected"]);
  await app.page.keyboard.press("Control+z");
  await statuses(app).toEqual(["Accepted", ""]);
  await app.page.keyboard.press("Control+z");
  await proposed(app).toEqual(["day", "forever"]);
  expect(app.read("design.md")).toBe(`Intro.\n\n${DESIGN}`);
  for (let presses = 0; presses < 3; presses += 1) await app.page.keyboard.press("Control+z");
  await onDisk(app).toBe(DESIGN);
  while (!(await app.editorText()).startsWith("Intro.\n\n#")) await app.page.keyboard.press("Control+y");
  await app.page.keyboard.press("Control+y");
  await statuses(app).toEqual(["Accepted", ""]);
  await onDisk(app).toBe(`Intro.\n\n${A_DAY}`);
});

test("a change that was turned down stays so, through typing, leaving and a reload", async () => {
  const app = await openApp({ ...design, script: answering(BOTH) });
  await app.request("change both");
  await inText(app, "Reject").last().click();
  await app.type("Home", "Intro.\n\n");
  await app.page.getByRole("textbox", { name: "Request" }).fill("half a thought");
  await app.page.getByRole("link", { name: "Files" }).click();
  await app.page.getByRole("link", { name: "Edit", exact: true }).click();
  await app.page.reload();
  await proposed(app).toEqual(["day"]);
  expect(await app.page.getByRole("textbox", { name: "Request" }).inputValue()).toBe("half a thought");
  await app.click("Accept all");
  await onDisk(app).toBe(`Intro.\n\n${A_DAY}`);
});

test("typing on a change's line puts it out of date, with a way to ask again", async () => {
  const app = await openApp({
    ...design,
    script: answering(DAY, replacing("Items live one hour.", "Items live a day.")),
  });
  await app.request("a day");
  await proposed(app).toEqual(["day"]);
  await app.select("Entries");
  await app.page.keyboard.type("Items");
  await statuses(app).toEqual(["Out of date"]);
  expect(await app.page.getByRole("button", { name: /Accept/ }).count()).toBe(0);
  await app.click("Ask again");
  await app.click("Accept");
  await onDisk(app).toContain("Items live a day.");
});

test("a refusal is in a person's words, shows what the model said and its cost, and can be tried again", async () => {
  const lost = replacing("Nothing like this is there.", "Or this.");
  const app = await openApp({ ...design, script: answering(lost, lost, lost, { fault: { status: 500 } }, DAY) });
  await app.request("a day");
  await app.sees("did not fit one place in the text");
  const said = (await app.texts(".turn")).join();
  expect(said).toContain("Nothing like this is there.");
  expect(said).toMatch(/\d tokens/);
  expect(said).not.toMatch(/whole reply|No model was called/);
  await app.click("Try again");
  await app.page.getByRole("alert").getByText("500").waitFor();
  await app.click("Try again");
  await proposed(app).toEqual(["day"]);
  expect(await app.texts(".request")).toEqual(["a day"]);
});

test("a request that never reached the server is kept, with its selection", async () => {
  const app = await openApp({ ...design, script: answering(BOTH) });
  await app.select("Jobs retry twice.");
  await app.server.stop();
  await app.request("forever");
  await app.page.locator(".turn").getByText("cannot be reached").waitFor();
  await app.restartServer();
  await app.page.locator(".turn").getByRole("button", { name: "Try again" }).click();
  await statuses(app).toEqual(["Held back", ""]);
});

test("a follow-up refines the proposal, and the model is shown it", async () => {
  const app = await openApp({
    ...design,
    script: answering(BOTH, replacing("Entries live one day.", "Entries live one week.")),
  });
  await app.request("change both");
  await proposed(app).toEqual(["day", "forever"]);
  await app.request("longer still");
  await proposed(app).toEqual(["week", "forever"]);
  expect((await app.modelRequests()).at(-1)?.text).toContain("Entries live one day.");
  await app.click("Accept all");
  await onDisk(app).toBe(DESIGN.replace("hour", "week").replace("twice", "forever"));
});

test("a write whose answer was lost is shown as written", async () => {
  const app = await openApp({ ...design, script: answering(DAY) });
  await app.request("a day");
  await app.loseAnswerTo("POST", "**/decide");
  await app.click("Accept");
  await statuses(app).toEqual(["Accepted"]);
  expect(await app.editorText()).toBe(A_DAY);
  expect((await app.texts("body")).join()).not.toMatch(/Nothing was written|did not answer/);
});

test("the selection is the fence, to the word, and a leftover directive does not take a request over", async () => {
  const text = "<!-- DELETE THIS -->\nOld note.\n\nCats purr. Dogs bark.\n";
  const script = [
    { model: "small", replies: [marking("Cats purr.")] },
    {
      model: "main",
      replies: ["Cats purr. Dogs howl.", "Cats hum. Dogs howl.", "Cats hum. Dogs bark."].map((it) =>
        replacing("Cats purr. Dogs bark.", it),
      ),
    },
  ];
  const app = await openApp({ files: { "design.md": text }, at: design.at, script });
  await app.select("Cats purr.");
  await app.page.getByRole("button", { name: "Ask Ctrl Enter" }).click();
  await app.sees("Only line 4");
  await app.page.keyboard.type("another sound\n");
  await app.sees("It changes words outside the selection.");
  await app.request("no, the cats");
  await app.sees("that was left out");
  await proposed(app).toEqual(["hum"]);
  await app.click("Reject");
  await statuses(app).toContain("Rejected");
  await app.request("have the cats hum");
  await app.click("Accept all");
  await onDisk(app).toBe(text.replace("purr", "hum"));
});

test("a change far down a long file is brought into view, and keys step to it and accept it", async () => {
  const filler = Array.from({ length: 200 }, (_, index) => `x${index} = ${index}\n`).join("");
  const app = await openApp({ files: { "a.py": `${filler}def last():\n    return 1\n` }, at: "edit/a.py" });
  await app.request('replace "return 1" with "return 2"');
  const added = app.page.locator(".added-lines");
  await expect.poll(async () => (await added.boundingBox())?.y).toBeLessThan(700);
  expect(await app.texts(".added-lines .new-words")).toEqual(["2"]);
  await app.page.keyboard.press("Escape");
  await app.page.keyboard.press("F8");
  await app.page.keyboard.press("Alt+Enter");
  await expect.poll(() => app.read("a.py")).toContain("return 2");
  await app.type("End", "if x1:\ny = 1");
  await expect.poll(() => app.read("a.py")).toContain("if x1:\n    y = 1");
});

test("an answer is shown as Markdown, and nothing in it is run or loaded", async () => {
  const answer =
    "## Why\n\n- **One** `hour`\n- [ok](https://example.com) [bad](javascript:alert(1)) ![i](https://example.com/i.png)\n\n```py\nif x: pass\n```";
  const script = [
    { model: "small", replies: [{ text: { type: "QUESTION", marks: [] } }] },
    { model: "main", replies: [answer] },
  ];
  const app = await openApp({ ...design, script });
  await app.request("why?");
  await app.page.locator(".cost").waitFor();
  expect(await app.texts(".answer :is(strong, li code, a, .t-keyword, img)")).toEqual([
    "One",
    "hour",
    "ok",
    "if",
    "pass",
  ]);
  await app.expectAccessible();
});

test("a suggestion lands on the selected words after more typing, or nowhere, and is in History", async () => {
  const script = [{ replies: [{ text: { suggestions: [{ text: "swift", category: "clarity" }] } }] }];
  const app = await openApp({ files: { "a.md": "A quick dog and a quick" }, at: "edit/a.md", script });
  const askAboutLastWord = async () => {
    for (const key of ["Control+End", "Control+Shift+ArrowLeft"]) await app.page.locator(".cm-content").press(key);
    await app.page.getByRole("button", { name: "Suggest" }).click();
    await app.page.locator(".suggestion").waitFor();
  };
  await askAboutLastWord();
  await app.type("Home", "A quick start. ");
  await app.type("End", " fox");
  await app.page.locator(".suggestion").click();
  await expect.poll(app.editorText).toBe("A quick start. A quick dog and a swift fox");

  await askAboutLastWord();
  await app.page.locator(".cm-content").press("Backspace");
  await app.page.locator(".suggestion").click();
  await app.sees("Those words have changed");
  expect(app.read("a.md")).toBe("A quick start. A quick dog and a swift fo");
  await app.click("History");
  await app.sees("Reword: swift");
});

test("a selection that is too long for Suggest is told why", async () => {
  const app = await openApp({ files: { "a.md": "word ".repeat(500) }, at: "edit/a.md" });
  await app.page.locator(".cm-content").press("Control+a");
  await app.page.keyboard.press("Control+.");
  await app.sees("a paragraph at most");
});

test("History follows a coding agent's turn, shows its diff, and undoes one hunk", async () => {
  const app = await openApp(design);
  await app.click("History");
  await app.sees("No changes yet");
  const hook = (event: string, fields: object) =>
    app.stet(
      ["hook", "claude"],
      JSON.stringify({ hook_event_name: event, session_id: "one", cwd: app.folder.root, ...fields }),
    );
  const call = { tool_name: "Bash", tool_input: { command: "make" }, tool_use_id: "call" };
  hook("UserPromptSubmit", { prompt: "Tune the design" });
  hook("PreToolUse", call);
  app.folder.write("a.bin", "\0\u0001");
  app.folder.write("design.md", A_DAY.replace("twice", "forever"));
  hook("PostToolUse", call);
  hook("Stop", {});
  await app.sees("Tune the design");
  await expect.poll(() => app.texts(".history ins")).toEqual(["day", "forever"]);
  await app.expectAccessible();
  await app.page.getByRole("button", { name: "Undo this part" }).last().click();
  await onDisk(app).toBe(A_DAY);
  await app.sees("Taken back");
  await app.page.keyboard.press("Control+z");
  await expect.poll(app.editorText).toContain("forever");
});

test("a part that is undone in History is shown so in the conversation", async () => {
  const app = await openApp({ ...design, script: answering(BOTH) });
  await app.request("change both");
  await app.click("Accept all");
  await app.click("History");
  await app.page.getByRole("button", { name: "Undo this part" }).first().click();
  await app.sees("Undo line 5 of: change both");
  await app.click("Conversation");
  await statuses(app).toEqual(["Undone", "Accepted"]);
});

test("History keeps a file's changes however many other files have had since", async () => {
  const app = await openApp({ ...design, files: { ...design.files, "other.txt": "n0\n" } });
  await app.request('replace "hour" with "day"');
  await app.click("Accept");
  await onDisk(app).toBe(A_DAY);
  await app.page.evaluate(async () => {
    const send = (method: string, path: string, body: object) =>
      fetch(`/api/turns/${path}`, { method, body: JSON.stringify({ path: "other.txt", ...body }) });
    for (let count = 0; count < 201; count += 1) {
      await send("PUT", "t", { message: `replace "n${count}" with "n${count + 1}"` });
      await send("POST", "t/decide", { changes: [0], fate: "accepted" });
    }
  });
  expect(app.read("other.txt")).toBe("n201\n");
  await app.click("History");
  await expect.poll(() => app.texts(".history ins")).toEqual(["day"]);
});

test("with no model a literal edit works, and the rest says how to set one", async () => {
  const app = await openApp(design);
  await app.request("make it sing");
  await app.page.getByRole("alert").getByText("stet init").waitFor();
  await app.request('replace "twice" with "once"');
  await app.page.locator(".added-words").waitFor();
  expect((await app.texts(".turn")).join()).not.toMatch(/replaced|No model was called/i);
  await app.click("Accept");
  await expect.poll(() => app.read("design.md")).toBe(DESIGN.replace("twice", "once"));
});

test("directives typed in the text are carried out with no request", async () => {
  const app = await openApp({ files: { "a.py": "def old():\n    pass\n\n\nx = 1\n" }, at: "edit/a.py" });
  await app.type("Home", "# DELETE THIS\n");
  await app.click("Carry out 1 typed directive");
  await app.click("Accept");
  await expect.poll(() => app.read("a.py")).toBe("x = 1\n");
  await expect.poll(() => app.texts(".directives button")).toEqual([]);
});

test("a request goes to a hosted model only once the user allows it", async () => {
  const app = await openApp({ ...design, script: [{ replies: ["Nothing to say."] }], providers: hostedProviders() });
  await app.request("what is this about?");
  await app.sees("May relay read your files?");
  await app.expectAccessible();
  await app.click("Cancel");
  await app.page.getByRole("link", { name: "Reviews" }).click();
  await app.click("Start review");
  await app.click("Cancel");
  expect(await app.modelRequests()).toEqual([]);

  await app.page.getByRole("link", { name: "Edit" }).click();
  await app.request("what is this about?");
  await app.click("Allow");
  await expect.poll(() => app.modelRequests()).not.toEqual([]);
  await app.request("and the queue?");
  await expect.poll(() => app.texts(".request")).toHaveLength(2);
  await app.page.getByRole("link", { name: "Write" }).click();
  await app.sees("May relay read your drafts?");
});
