#include "jobs/gadfly/analyze.h"

#include <algorithm>
#include <chrono>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "core/base/strings.h"
#include "core/text/lines.h"
#include "infra/config/config.h"
#include "infra/model/models.h"
#include "jobs/gadfly/critic/builtin.h"
#include "jobs/gadfly/memory.h"
#include "jobs/gadfly/merge.h"
#include "jobs/gadfly/model_critic.h"
#include "jobs/gadfly/notes.h"
#include "jobs/gadfly/ranges.h"

namespace stet::gadfly {
namespace {

constexpr std::size_t kBlockIdDigits = 10;
/// A model has read the paragraph for its sense, which no pattern does.
constexpr double kBonusForModel = 3;

/// One call of analyze(), as its steps.
class Analysis {
 public:
  Analysis(const Services& services, const Snapshot& note, const Request& request, const Catalogue& catalogue,
           Preferences preferences)
      : services_(services),
        note_(note),
        request_(request),
        catalogue_(catalogue),
        preferences_(std::move(preferences)),
        strict_(request.strict || services.config.gadfly.strict),
        density_(request.density.value_or(services.config.gadfly.density)),
        off_(services.config.gadfly.disable),
        prose_(prose_of(note)),
        silences_(note.text, prose_),
        wanted_(analyze_candidate_ranges(prose_.blocks, request.changed)),
        flags_(prose_.blocks.size()) {
    off_.insert(off_.end(), preferences_.muted.begin(), preferences_.muted.end());
  }

  Result<GadflyReview> review(const Run& run) {
    brief_ = brief_for(request_.brief, note_.text, services_.config.gadfly, review_.notices);
    place_known();
    run_builtin();
    STET_TRY(run.check());
    model::Model* model = request_.builtin_only ? nullptr : services_.models.main();
    if (model) STET_TRY(run_model(*model, run));
    keep_known();
    for (std::size_t block = 0; block < flags_.size(); ++block) show_best(block);
    assign_ids(note_.name, note_.text, resolved_, review_.annotations);
    review_.actions = merge_annotations(request_.known, review_.annotations);
    return std::move(review_);
  }

  /// Compares what is shown with what was, to count the flags that are new and those that a revision took away.
  Result<> record(const Memory& memory, const std::vector<Annotation>& annotations, double milliseconds) const {
    Tallies more;
    more.guard = model_.guard;
    (model_.passages_sent > 0 ? more.latency.model : more.latency.builtin).push_back(milliseconds);

    const std::vector<ShownFlag> before = STET_TRY(memory.shown(note_.name));
    std::unordered_map<std::string, std::size_t> shown_before;
    for (const ShownFlag& flag : before) ++shown_before[key_of(flag.rule_id, flag.quote)];
    std::vector<ShownFlag> now;
    std::unordered_set<std::string_view> ids;
    for (const Annotation& annotation : annotations) {
      now.push_back({annotation.id, annotation.rule_id, annotation.quote, annotation.source != Source::Builtin});
      ids.insert(annotation.id);
      if (!take_one(shown_before, key_of(annotation.rule_id, annotation.quote))) ++more.rules[annotation.rule_id].shown;
    }
    auto found = found_;
    for (const ShownFlag& flag : before) {
      if (!would_have_found(flag)) {
        if (!ids.contains(flag.id)) now.push_back(flag);
      } else if (!take_one(found, key_of(flag.rule_id, flag.quote)) && !was_silenced(flag)) {
        ++more.rules[flag.rule_id].revised;
      }
    }
    if (now != before) STET_TRY(memory.set_shown(note_.name, now));
    return memory.add(more);
  }

 private:
  static bool take_one(std::unordered_map<std::string, std::size_t>& counts, const std::string& key) {
    const auto found = counts.find(key);
    if (found == counts.end() || found->second == 0) return false;
    --found->second;
    return true;
  }

  [[nodiscard]] bool would_have_found(const ShownFlag& flag) const {
    if (!request_.known.empty()) return true;
    return covers_whole_text_ && (!flag.from_model || (!model_.by_block.empty() && !model_.error));
  }

  [[nodiscard]] bool was_silenced(const ShownFlag& flag) const {
    const Rule* rule = catalogue_.find(flag.rule_id);
    return preferences_.dismissed.contains(key_of(flag.rule_id, flag.quote)) ||
           is_named(flag.rule_id, rule ? rule->category : category_named(flag.rule_id).value_or(Category::Clarity),
                    off_);
  }

  [[nodiscard]] std::string block_id(std::size_t block) const {
    return hash_hex(prose_.blocks[block].span.in(note_.text), kBlockIdDigits);
  }

  /// A block that is no longer the one its annotation was made on needs another look, whatever `changed` says.
  void place_known() {
    std::unordered_map<std::size_t, std::string> block_ids;
    for (Annotation& annotation : resolve_anchors(note_.text, request_.known)) {
      const auto block = block_holding(prose_.blocks, annotation.span);
      if (!block || prose_.blocks[*block].quoted || !covers_prose(prose_.blocks[*block], annotation.span)) continue;
      std::string& id = block_ids[*block];
      if (id.empty()) id = block_id(*block);
      if (annotation.block_id != id || !is_complete(annotation)) wanted_[*block] = true;
      resolved_.push_back(std::move(annotation));
    }
    for (std::size_t block = 0; block < wanted_.size(); ++block) {
      covers_whole_text_ = covers_whole_text_ && (wanted_[block] || prose_.blocks[block].quoted);
    }
  }

  static bool is_complete(const Annotation& annotation) {
    const bool has_words = !annotation.explanation.empty() || !annotation.question.empty();
    return !annotation.rule_id.empty() && (has_words || !annotation.withheld.empty());
  }

  void run_builtin() {
    const Genre genre = catalogue_.genre_named(brief_.genre);
    BuiltinCritic critic(catalogue_, note_, prose_.blocks, genre);
    for (const auto& [rule, span, related] : critic.faults(wanted_)) {
      Annotation annotation = rule->annotate(note_.text, span, brief_);
      if (related) annotation.related = {*related, std::string(related->in(note_.text))};
      if (const auto block = block_holding(prose_.blocks, span)) add(*block, std::move(annotation), rule);
    }
    const auto near = nearest_names(brief_.genre, {"paper", "manual", "fiction"});
    if (genre == Genre::Other && !near.empty() && brief_.genre.size() <= near.front().size() + 1) {
      review_.notices.push_back("the built-in rules have no genre '" + brief_.genre + "'. Did you mean '" +
                                near.front() + "'?");
    }
    if (!critic.reads_english()) {
      review_.notices.emplace_back("the text does not read as English, the only language of the built-in rules");
    }
    for (const std::string& name : silences_.names()) {
      if (const auto known = catalogue_.check_name(name); !known) {
        review_.notices.push_back("in a gadfly-ignore comment: " + known.error().message);
      }
    }
  }

  Result<> run_model(model::Model& model, const Run& run) {
    // A change anywhere may have answered what the model said before.
    std::vector<bool> wanted = wanted_;
    for (const Annotation& known : resolved_) {
      if (known.source != Source::Builtin) wanted[*block_holding(prose_.blocks, known.span)] = true;
    }
    const ModelTask task{note_.text, prose_.blocks,    wanted, silences_, catalogue_,
                         brief_,     request_.windows, off_,   strict_,   density_};
    model_ = STET_TRY(ask_model_critic(services_, model, task, run));
    review_.model_error = model_.error;
    if (model_.passages_lost > 0) {
      review_.notices.push_back("none of the model's remarks on " + counted(model_.passages_lost, "passage") +
                                " could be shown: they misquoted the text, were incomplete or are switched off");
    }
    if (model_.judge_error) {
      review_.notices.push_back("words in doubt are withheld, since the guard's judge failed: " +
                                model_.judge_error->message);
    }
    for (const auto& [block, annotations] : model_.by_block) {
      for (const Annotation& annotation : annotations) add(block, annotation, catalogue_.find(annotation.rule_id));
    }
    return {};
  }

  /// Those that no critic has had a second look at.
  void keep_known() {
    for (const Annotation& annotation : resolved_) {
      if (!is_complete(annotation) || (strict_ && annotation.source == Source::ModelWords)) continue;
      const std::size_t block = *block_holding(prose_.blocks, annotation.span);
      const Rule* rule = catalogue_.find(annotation.rule_id);
      const bool builtin_has_looked = wanted_[block] || (rule && rule->check >= Check::TwoSpellings);
      const bool judged_again =
          annotation.source == Source::Builtin ? builtin_has_looked : model_.by_block.contains(block);
      if (!judged_again) add(block, annotation, rule);
    }
  }

  void add(std::size_t block, Annotation annotation, const Rule* rule) {
    ++found_[key_of(annotation.rule_id, annotation.quote)];
    if (is_named(annotation.rule_id, annotation.category, off_) || silences_.covers(block, annotation)) return;
    const double weight = (rule ? rule->weight : 3 + 2 * static_cast<int>(annotation.severity)) +
                          (annotation.source == Source::Builtin ? 0 : kBonusForModel);
    const double score = weight * preferences_.standing_of(annotation.rule_id);
    flags_[block].push_back({std::move(annotation), score, rule && rule->check == Check::LongSentence});
  }

  void show_best(std::size_t block) {
    std::vector<Flag>& flags = flags_[block];
    if (flags.empty()) return;
    drop_dismissed(flags);
    merge_overlaps(flags);
    keep_best(flags, density_);
    const std::string id = block_id(block);
    for (Flag& flag : flags) {
      flag.annotation.block_id = id;
      review_.annotations.push_back(std::move(flag.annotation));
    }
  }

  /// A dismissed flag takes with it those that had merged into it, or they would surface on the same words.
  void drop_dismissed(std::vector<Flag>& flags) const {
    if (preferences_.dismissed.empty()) return;
    std::vector<Flag> dismissed;
    for (const Flag& flag : flags) {
      const Annotation& annotation = flag.annotation;
      // The first release knew a model's own rule by its category.
      const auto former_id =
          is_models_own(annotation.rule_id) ? name_of(annotation.category) : std::string_view(annotation.rule_id);
      if (preferences_.dismissed.contains(key_of(annotation.rule_id, annotation.quote)) ||
          preferences_.dismissed.contains(key_of(former_id, annotation.quote))) {
        dismissed.push_back(flag);
      }
    }
    std::erase_if(flags, [&](const Flag& flag) {
      return std::ranges::any_of(dismissed, [&](const Flag& other) { return other.meets(flag); });
    });
  }

  const Services& services_;
  const Snapshot& note_;
  const Request& request_;
  const Catalogue& catalogue_;
  Preferences preferences_;
  Brief brief_;
  bool strict_;
  std::size_t density_;
  std::vector<std::string> off_;
  outline::Prose prose_;
  Silences silences_;
  std::vector<bool> wanted_;
  bool covers_whole_text_ = true;
  std::vector<Annotation> resolved_;
  ModelFindings model_;
  std::vector<std::vector<Flag>> flags_;                ///< By block.
  std::unordered_map<std::string, std::size_t> found_;  ///< By key_of(), shown or not.
  GadflyReview review_;
};

}  // namespace

Result<GadflyReview> analyze(const Services& services, const Snapshot& note, const Request& request, const Run& run) {
  const auto start = std::chrono::steady_clock::now();
  const auto catalogue = STET_TRY(Catalogue::load(services.config.gadfly));
  // A store that is out of reach costs the writer their dismissals, not their feedback.
  const Result<Memory> memory = Memory::open(services);
  const Result<Preferences> preferences = memory ? memory->preferences(note.name) : std::unexpected(memory.error());

  Analysis analysis(services, note, request, *catalogue, preferences.value_or(Preferences{}));
  GadflyReview review = STET_TRY(analysis.review(run));
  const std::chrono::duration<double, std::milli> time = std::chrono::steady_clock::now() - start;
  if (!preferences) {
    review.notices.push_back("dismissals and mutes are not applied: " + preferences.error().message);
  } else if (const auto recorded = analysis.record(*memory, review.annotations, time.count()); !recorded) {
    review.notices.push_back("these annotations cannot be dismissed by id: " + recorded.error().message);
  }
  return review;
}

Result<GadflyReview> analyze_lines(const Services& services, const Snapshot& note, const std::vector<LineRange>& lines,
                                   Request request, const Run& run) {
  const LineIndex index(note.text);
  std::vector<Span>& spans = request.changed.emplace();
  for (const LineRange range : lines) spans.push_back(index.span_of(range));
  GadflyReview review = STET_TRY(analyze(services, note, request, run));
  std::erase_if(review.annotations, [&](const Annotation& annotation) {
    return std::ranges::none_of(spans, [&](Span span) { return span.overlaps(annotation.span); });
  });
  return review;
}

Critic critic_of(const Services& services) {
  const bool strict = services.config.gadfly.strict;
  const model::Model* model = services.models.main();
  if (!model) return {std::string(config::kBuiltin), {}, false, false, strict};
  return {model->info().provider, model->info().model, true, model->info().hosted, strict};
}

}  // namespace stet::gadfly
