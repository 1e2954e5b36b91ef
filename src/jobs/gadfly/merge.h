// From every fault found to the few that are shown, and from what was shown to what is shown now.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/anchor/locator.h"
#include "jobs/gadfly/annotation.h"

namespace stet::gadfly {

struct Flag {
  Annotation annotation;
  double score = 0;
  bool is_of_sentence = false;  ///< It is about a whole sentence, so the flags on its words are other faults.

  [[nodiscard]] bool meets(const Flag& other) const {
    return is_of_sentence == other.is_of_sentence && annotation.span.overlaps(other.annotation.span);
  }
};

/// Of flags that meet, keeps the best, with the highest severity among them. The result is in the text's order.
void merge_overlaps(std::vector<Flag>& flags);
/// Keeps the `density` best, in the text's order. A rule's second flag counts for less than its first.
void keep_best(std::vector<Flag>& flags, std::size_t density);

/// Moves each annotation to where its quote is in `text`, and leaves out those whose words have changed, at either end.
[[nodiscard]] std::vector<Annotation> resolve_anchors(std::string_view text, const std::vector<Annotation>& known);
/// The same for its other end, if it has one. False if those words have changed. `locator` is for `text`.
[[nodiscard]] bool resolve_related(std::string_view text, const anchor::Locator& locator, Annotation& annotation);

/// What dismissals are keyed on. Letter case and line wrapping make no difference, nor does what a model calls
/// a rule of its own, which changes from one reading to the next.
[[nodiscard]] std::string key_of(std::string_view rule_id, std::string_view quote);

/// Gives each annotation the id of the one in `resolved` with its rule and span, or else a new one.
void assign_ids(std::string_view note, std::string_view text, const std::vector<Annotation>& resolved,
                std::vector<Annotation>& annotations);

/// The actions that turn `known` into `current`.
[[nodiscard]] std::vector<Action> merge_annotations(const std::vector<Annotation>& known,
                                                    const std::vector<Annotation>& current);

}  // namespace stet::gadfly
