// For each line of input, a JSON string of JavaScript, prints its syntax tree without positions, or null.
import { createInterface } from "node:readline";
import { parseAst } from "rolldown/parseAst";

const withoutPositions = (key, value) => (key === "start" || key === "end" ? undefined : value);

for await (const line of createInterface({ input: process.stdin })) {
  try {
    console.log(JSON.stringify(parseAst(JSON.parse(line), { lang: "js" }), withoutPositions));
  } catch {
    console.log("null");
  }
}
