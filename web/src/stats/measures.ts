// `stet stats`, folded away. This knows no job: it draws whatever measures the server has.
import { api } from "../api/routes.ts";
import type { Measure, MeasureGroup, MeasureTable } from "../api/types.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { measured } from "../ui/format.ts";
import { errorNote, withCode } from "../ui/notes.ts";

function bar(share: number): HTMLElement {
  const filled = h("span");
  filled.style.width = `${Math.min(1, share) * 100}%`;
  return h("span", "bar", filled);
}

function tile(measure: Measure): HTMLElement {
  const share = measure.unit === "share" && measure.value !== null && bar(measure.value);
  return h("div", "tile", h("dt", {}, measure.label), h("dd", {}, measured(measure), share));
}

/** Bars are to the scale of their column; a share's is 100%. */
function table({ title, rows }: MeasureTable): Child {
  const columns = Object.entries(rows[0]?.measures ?? {}).map(([key, { label, unit }]) => {
    const most = unit === "share" ? 1 : Math.max(...rows.map((row) => row.measures[key]?.value ?? 0));
    return { key, label, most };
  });
  const cell = (measure: Measure | undefined, most: number): HTMLElement =>
    h("td", {}, measure && [measured(measure), measure.value !== null && bar(most > 0 ? measure.value / most : 0)]);
  const head = h(
    "tr",
    {},
    h("th", { scope: "col" }, title),
    columns.map(({ label }) => h("th", { scope: "col" }, label)),
  );
  const body = rows.map(({ name, measures }) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, name),
      columns.map(({ key, most }) => cell(measures[key], most)),
    ),
  );
  const frame = { class: "table-frame", tabindex: "0", role: "group", "aria-label": title };
  return rows.length > 0 && h("div", frame, h("table", {}, h("thead", {}, head), h("tbody", {}, body)));
}

function group({ title, measures, tables }: MeasureGroup): HTMLElement {
  const known = Object.values(measures).filter(({ value }) => value !== null);
  const content = known.some(({ value }) => value !== 0)
    ? [h("dl", "tiles", known.map(tile)), tables.map(table)]
    : h("p", "hint", "Nothing has been measured yet.");
  return h("section", "stack", h("h2", {}, title), content);
}

export function everyMeasure(): HTMLElement {
  const content = h("div");
  const about = h("p", "hint", withCode("All that `stet stats` prints, for every folder and for all time."));
  const details = h("details", "every-measure", h("summary", {}, "Detailed measures"), about, content);
  const show = async (): Promise<void> => fill(content, (await api.stats()).groups.map(group));
  details.addEventListener("toggle", () => details.open && show().catch((error) => fill(content, errorNote(error))));
  return details;
}
