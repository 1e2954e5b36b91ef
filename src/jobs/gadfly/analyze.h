// The writing critic. It reads a Snapshot and gives annotations; it has no way to change a text.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/text/snapshot.h"
#include "infra/system/run.h"
#include "jobs/gadfly/annotation.h"
#include "jobs/gadfly/brief.h"
#include "jobs/services.h"

namespace stet::gadfly {

struct Request {
  /// Only the blocks that these touch, and their neighbours, are analysed, besides the checks of the whole draft
  /// and the known remarks that the change may have answered. Unset means the whole text.
  std::optional<std::vector<Span>> changed;
  /// What the caller shows now. Each needs an id, a span and a quote; a stale span is found again by its quote.
  std::vector<Annotation> known;
  /// Sends nothing anywhere and answers at once. Known annotations from a model stay while their words do.
  bool builtin_only = false;
  /// The model picks only spans and rules. `gadfly.strict` in the config turns this on for every request.
  bool strict = false;
  std::optional<std::size_t> density;  ///< The most flags in a paragraph; by default, the config's.
  Brief brief;  ///< What it leaves empty comes from the note's front matter, or else from the config.
  /// What a model should see beside the changed blocks, even if the text is too long to send whole.
  std::vector<Span> windows;
};

struct GadflyReview {
  /// All that should be shown now, in the order of the text: the new ones, and the known ones that still hold.
  std::vector<Annotation> annotations;
  /// What turns `known` into `annotations`. Every Clear comes first.
  std::vector<Action> actions;
  std::vector<std::string> notices;  ///< Such as that the text is not in English.
  /// Set when the model failed, in which case the annotations are those of the built-in critic and the cache.
  std::optional<Error> model_error;
};

/// The Snapshot's name keys its dismissals, and a name ending in `.txt` reads as plain text rather than Markdown.
/// Latency, and which flags went away because the text was revised, are recorded here: callers report nothing.
/// Fails only on a bad config or when `run` is stopped. Safe to call from several threads.
[[nodiscard]] Result<GadflyReview> analyze(const Services& services, const Snapshot& note, const Request& request,
                                           const Run& run);
/// The same, with only the annotations that touch `lines`.
[[nodiscard]] Result<GadflyReview> analyze_lines(const Services& services, const Snapshot& note,
                                                 const std::vector<LineRange>& lines, Request request, const Run& run);

/// Who reads the text unless `builtin_only` is set.
struct Critic {
  std::string provider;  ///< "builtin" when no model is set.
  std::string model;
  bool uses_model = false;
  bool hosted = false;  ///< The text would leave this machine.
  bool strict = false;
};
[[nodiscard]] Critic critic_of(const Services& services);

}  // namespace stet::gadfly
