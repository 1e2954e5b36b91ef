// Spending by day or month, as bars that are stacked by job.
import type { Spending, Usage } from "../api/types.ts";
import { h } from "../ui/dom.ts";
import { costOf, dollars } from "../ui/format.ts";

const JOBS = ["Edit", "Reviews", "Write"] as const;
const compact = new Intl.NumberFormat("en", { notation: "compact" });

export interface Period {
  start: number;
  label: string;
  unit: "day" | "month";
}

function jobOf({ purpose }: Spending): (typeof JOBS)[number] {
  if (purpose.startsWith("gadfly")) return "Write";
  return /^(review|verify|merge|planning|prune|summary)/.test(purpose) ? "Reviews" : "Edit";
}

export function total(spending: Usage[]): Usage {
  const sum = (key: keyof Usage): number => spending.reduce((all, one) => all + (one[key] ?? 0), 0);
  const [calls, unpricedCalls] = [sum("calls"), sum("unpricedCalls")];
  const cost = calls > 0 && calls === unpricedCalls ? null : sum("cost");
  return { calls, unpricedCalls, cost, inputTokens: sum("inputTokens"), outputTokens: sum("outputTokens") };
}

/** Oldest first, in the browser's time zone. */
export function periodsOf(range: "week" | "month" | "year", now = new Date()): Period[] {
  const length = { week: 7, month: 30, year: 12 }[range];
  const unit = range === "year" ? "month" : "day";
  return Array.from({ length }, (_, index) => {
    const back = length - 1 - index;
    const start =
      unit === "month"
        ? new Date(now.getFullYear(), now.getMonth() - back)
        : new Date(now.getFullYear(), now.getMonth(), now.getDate() - back);
    const label = start.toLocaleDateString("en", { month: "short", day: unit === "day" ? "numeric" : undefined });
    return { start: start.getTime(), label, unit };
  });
}

/** The least of 1, 2, 4, 6, 8 or 10 times a power of ten that holds `most`. */
function scaleFor(most: number): number {
  const power = 10 ** Math.floor(Math.log10(most || 1));
  return power * ([1, 2, 4, 6, 8].find((step) => step * power >= most) ?? 10);
}

/** Where nothing had a price, it shows tokens. */
export function chart(spending: Spending[], periods: Period[]): HTMLElement {
  const isPriced = Boolean(total(spending).cost);
  const amountOf = (some: Spending[]): number => {
    const { cost, inputTokens, outputTokens } = total(some);
    return isPriced ? (cost ?? 0) : inputTokens + outputTokens;
  };
  const shown = (amount: number): string => (isPriced ? dollars(amount) : compact.format(amount));
  const ofJob = (some: Spending[], job: string): number => amountOf(some.filter((one) => jobOf(one) === job));
  const byPeriod = Map.groupBy(spending, ({ timeMs }) => periods.findLast(({ start }) => start <= timeMs));
  const scale = scaleFor(Math.max(...[...byPeriod.values()].map(amountOf)));
  const labelEvery = Math.ceil(periods.length / 6);
  const bars = periods.map((period, index) => {
    const some = byPeriod.get(period) ?? [];
    const parts = JOBS.map((job) => {
      const part = h("span", `job-${job.toLowerCase()}`);
      part.style.height = `${(100 * ofJob(some, job)) / scale}%`;
      return part;
    });
    const title = `${period.label}: ${costOf(total(some))}`;
    const label = (periods.length - 1 - index) % labelEvery === 0 && h("span", "when", period.label);
    return h("div", { class: "period", role: "img", title, "aria-label": title }, parts, label);
  });
  const key = JOBS.map((job) =>
    h("li", {}, h("span", `dot job-${job.toLowerCase()}`), `${job} `, h("span", "hint", shown(ofJob(spending, job)))),
  );
  return h(
    "figure",
    "card chart",
    h("figcaption", {}, h("strong", {}, `${isPriced ? "Cost" : "Tokens"} by ${periods[0]?.unit}`), h("ul", "key", key)),
    h(
      "div",
      "plot",
      h(
        "div",
        "axis",
        [scale, scale / 2, 0].map((mark) => h("span", {}, shown(mark))),
      ),
      h("div", "periods", bars),
    ),
  );
}
