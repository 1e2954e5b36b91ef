// Reviews: the list with a way to start one, or one review.
import { api } from "../api/routes.ts";
import type { ReviewHeading } from "../api/types.ts";
import type { PageContext } from "../shell/page.ts";
import { href } from "../shell/route.ts";
import { type Child, fill, h } from "../ui/dom.ts";
import { counted, timeAgo } from "../ui/format.ts";
import { emptyState, note, withCode } from "../ui/notes.ts";
import { reviewView, titleOf } from "./review-view.ts";
import { startForm } from "./start-form.ts";

function row(review: ReviewHeading): HTMLElement {
  const link = h(
    "a",
    { class: "row", href: href("reviews", review.id) },
    h("span", "name", titleOf(review)),
    h("span", "detail", review.complete ? "" : "Incomplete · ", counted(review.findingCount, "finding")),
    h("span", "hint", timeAgo(review.time)),
  );
  return h("li", {}, link);
}

async function reviewList(context: PageContext): Promise<Child> {
  const { status } = context;
  const { reviews } = await api.reviews();
  const withoutModel =
    "No model is set, so a review looks only for secrets, conflict markers, left-out code and new syntax errors.";
  return [
    h("div", "page-head", h("h1", {}, "Reviews")),
    startForm(context),
    !status.critic.usesModel && note("info", withCode(`${withoutModel} ${status.modelHint}`)),
    reviews.length > 0
      ? [h("h2", "label", "Past reviews"), h("ul", "rows", reviews.map(row))]
      : emptyState(
          "No reviews yet",
          h("p", {}, withCode("Those that you start here or with `stet review` are listed here.")),
        ),
  ];
}

export async function reviewsPage(context: PageContext): Promise<void> {
  const { root, subject } = context;
  fill(
    root,
    subject
      ? h("div", "column wide", reviewView(await api.review(subject)))
      : h("div", "column", await reviewList(context)),
  );
}
