// What the models cost in this folder over a range of time, and what of their work was kept.
import { api } from "../api/routes.ts";
import type { Activity } from "../api/types.ts";
import type { PageContext } from "../shell/page.ts";
import { preferences } from "../shell/storage.ts";
import { segmented } from "../ui/buttons.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { costOf, counted, dollars } from "../ui/format.ts";
import { emptyState, toastError } from "../ui/notes.ts";
import { chart, periodsOf, total } from "./chart.ts";
import { everyMeasure } from "./measures.ts";

const RANGES = { week: "7 days", month: "30 days", year: "12 months" } as const;
type RangeName = keyof typeof RANGES;

function tile(title: string, figure: string, ...words: (string | false)[]): HTMLElement {
  return h(
    "div",
    "headline",
    h("dt", {}, title),
    h("dd", "figure", figure),
    h("dd", "hint", words.filter(Boolean).join(" ")),
  );
}

function costTile({ spending }: Activity): HTMLElement {
  const { calls, unpricedCalls, cost } = total(spending);
  return tile(
    "Spent on models",
    cost === null ? "Unknown" : `${dollars(cost)}${unpricedCalls > 0 ? " or more" : ""}`,
    calls > 0 ? `In ${counted(calls, "call")}.` : "No model was called.",
    unpricedCalls > 0 && `Stet knows no price for ${unpricedCalls === calls ? "them" : `${unpricedCalls} of them`}.`,
  );
}

function changesTile({ changes, changesUndone, partsUndone }: Activity): HTMLElement {
  if (changes === 0) return tile("Changes kept", "–", "Stet wrote no change.");
  return tile(
    "Changes kept",
    `${changes - changesUndone} of ${changes}`,
    changesUndone > 0 && `You undid ${changesUndone}.`,
    partsUndone > 0 && `You took back ${counted(partsUndone, "part")} of a change.`,
    changesUndone + partsUndone === 0 && "You undid none of those that Stet wrote.",
  );
}

function findingsTile({ reviews, findings, findingsAccepted, findingsRejected }: Activity): HTMLElement {
  const unanswered = findings - findingsAccepted - findingsRejected;
  return tile(
    "Findings accepted",
    findings > 0 ? `${findingsAccepted} of ${findings}` : "–",
    reviews > 0 ? `In ${counted(reviews, "review")}.` : "There was no review.",
    findingsRejected > 0 && `You rejected ${findingsRejected}.`,
    unanswered > 0 && `You have not answered ${unanswered}.`,
  );
}

function byModel({ spending }: Activity): Child {
  const rows = [...Map.groupBy(spending, ({ model }) => model)]
    .map(([model, calls]) => ({ model, usage: total(calls) }))
    .sort((a, b) => (b.usage.cost ?? 0) - (a.usage.cost ?? 0))
    .map(({ model, usage }) =>
      h("li", "row", h("span", "name", model), h("span", "hint", `${counted(usage.calls, "call")} · ${costOf(usage)}`)),
    );
  return [h("h2", "label", "By model"), h("ul", "rows by-model", rows)];
}

async function overview(range: RangeName): Promise<Child> {
  const periods = periodsOf(range);
  const activity = await api.activity(periods[0]?.start ?? 0);
  if (activity.spending.length + activity.changes + activity.reviews === 0) {
    const words = "Once you write, edit or review here, this shows what it cost and what you kept.";
    return emptyState(`Nothing has happened in the last ${RANGES[range]}`, h("p", {}, words));
  }
  return [
    h("dl", "headlines", costTile(activity), changesTile(activity), findingsTile(activity)),
    activity.spending.length > 0 && [chart(activity.spending, periods), byModel(activity)],
  ];
}

export async function statsPage({ root }: PageContext): Promise<void> {
  let range = preferences.get<RangeName>("stats-range", "month");
  const content = h("div", {}, await overview(range));
  const ranges = segmented("Range of time", RANGES, range, (chosen) => {
    range = chosen;
    preferences.set("stats-range", chosen);
    overview(chosen).then((shown) => chosen === range && fill(content, shown), toastError);
  });
  fill(root, h("div", "column wide", h("div", "page-head", h("h1", {}, "Stats"), ranges), content, everyMeasure()));
}
