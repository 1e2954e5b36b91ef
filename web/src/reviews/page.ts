// Reviews: the list with a way to start one, or one review.
import { api } from "../api/routes.ts";
import type { ReviewHeading } from "../api/types.ts";
import type { PageContext } from "../shell/page.ts";
import { href } from "../shell/route.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { counted, timeAgo } from "../ui/format.ts";
import { emptyState, note, withCode } from "../ui/notes.ts";
import { commitOf, shortfallOf, titleOf } from "./heading.ts";
import { reviewView } from "./review-view.ts";
import { Runs } from "./runs.ts";
import { startForm } from "./start-form.ts";

function row(review: ReviewHeading): HTMLElement {
  const shortfall = shortfallOf(review);
  const link = h(
    "a",
    { class: "row", href: href("reviews", review.id) },
    h(
      "span",
      "stack tight",
      h("span", "name", titleOf(review)),
      h("span", "hint", commitOf(review), timeAgo(review.time)),
    ),
    shortfall && h("span", "badge medium", shortfall),
    h("span", "count", review.findingCount > 0 ? counted(review.findingCount, "finding") : "No findings"),
  );
  return h("li", {}, link);
}

async function reviewList(context: PageContext): Promise<Child> {
  const { status } = context;
  const past = h("div", "past-reviews");
  const showPast = async (): Promise<void> => {
    const { reviews } = await api.reviews();
    const none = h("p", {}, withCode("Those that you start here or with `stet review` are listed here."));
    fill(
      past,
      reviews.length > 0
        ? [h("h2", "label", "Past reviews"), h("ul", "rows", reviews.map(row))]
        : emptyState("No reviews yet", none),
    );
  };
  const runs = new Runs(context.signal, showPast);
  await Promise.all([showPast(), runs.refresh()]);
  const withoutModel =
    "No model is set, so a review looks only for secrets, conflict markers, left-out code and new syntax errors.";
  return [
    h("div", "page-head", h("h1", {}, "Reviews")),
    startForm(context, (request) => runs.start(request)),
    runs.element,
    !status.critic.usesModel && note("info", withCode(`${withoutModel} ${status.modelHint}`)),
    past,
  ];
}

export async function reviewsPage(context: PageContext): Promise<void> {
  fill(context.root, context.subject ? await reviewView(context) : h("div", "column", await reviewList(context)));
}
