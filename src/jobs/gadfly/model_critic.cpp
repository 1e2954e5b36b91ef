#include "jobs/gadfly/model_critic.h"

#include <algorithm>
#include <set>
#include <utility>

#include "core/anchor/locator.h"
#include "core/base/hash.h"
#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "infra/config/config.h"
#include "infra/model/asking.h"
#include "infra/model/prompts.h"
#include "jobs/gadfly/digest.h"
#include "jobs/gadfly/merge.h"
#include "jobs/gadfly/model_cache.h"
#include "jobs/gadfly/model_reply.h"

namespace stet::gadfly {
namespace {

constexpr std::size_t kMostPromptTokens = 60'000;
constexpr std::size_t kBytesInAToken = 4;
/// Models find more, and quote better, in a page than in a chapter.
constexpr std::size_t kPassageBytes = 6000;
/// But the whole draft goes with each passage, and not every server caches it.
constexpr std::size_t kMostPassages = 8;
constexpr std::size_t kLeastRoom = 2000;
constexpr std::size_t kMostDigestBytes = 18'000;
/// The related sentences on which a block's remarks are taken to depend.
constexpr std::size_t kSurroundingBytes = 2000;

/// One pass over the wanted blocks, with prompts of a given size.
class ModelPass {
 public:
  /// `base` has the tools and the instructions. `room` is the bytes that a prompt may have of the draft.
  ModelPass(const Services& services, model::Model& model, const ModelTask& task, const Toolbox& toolbox,
            const model::Request& base, std::size_t room)
      : services_(services),
        model_(model),
        task_(task),
        toolbox_(toolbox),
        base_(base),
        room_(room),
        whole_(task.text, task.blocks),
        locator_(task.text),
        cache_(services.store, setting(), task.text) {
    for (std::size_t block = 0; block < task.blocks.size(); ++block) {
      if (!task.silences.covers_all_rules(block)) whole_.add(block);
    }
    whole_hash_ = hash_hex(whole_.text());
    passage_bytes_ = std::max(kPassageBytes, whole_.text().size() / kMostPassages);
    if (whole_.text().size() + (whole_.text().size() > passage_bytes_ ? passage_bytes_ : 0) > room) {
      digest_.emplace(task.text, task.blocks, whole_.blocks(), task.catalogue);
      passage_bytes_ = std::min(kPassageBytes, room / 2);
    }
  }

  /// Adds to `findings`.
  Result<> read(ModelFindings& findings, const Run& run) {
    const std::vector<Excerpt> passages = recall();
    for (const Excerpt& passage : passages) {
      run.progress("gadfly", "asking " + model_.info().label(), static_cast<std::size_t>(&passage - passages.data()),
                   passages.size());
      const std::optional<Error> error = STET_TRY(read_passage(passage, findings, run));
      if (!error) continue;
      findings.error = error;
      // Another passage may fare better only if the fault lay in this one.
      if (error->kind != ErrorKind::Reply && (error->kind != ErrorKind::Context || room_ > kLeastRoom)) break;
    }
    for (const auto& [block, said] : said_) {
      std::vector<Annotation> standing;
      for (const auto& [annotation, stands] : said.remarks) {
        if (stands) standing.push_back(annotation);
      }
      if (!standing.empty() || !unread_.contains(block)) findings.by_block[block] = std::move(standing);
    }
    return {};
  }

  /// Of the draft, in each prompt.
  [[nodiscard]] std::size_t bytes_sent() const { return std::min(room_, whole_.text().size() + passage_bytes_); }

 private:
  struct Doubted {
    std::size_t block = 0;
    std::size_t index = 0;  ///< Among its remarks.
  };

  [[nodiscard]] std::string setting() const {
    std::string setting = model_.info().label() + (task_.strict ? " strict\n" : "\n") + base_.system;
    for (const model::Tool& tool : base_.tools) setting += tool.name;
    return setting;
  }

  [[nodiscard]] std::string surroundings_of(std::size_t block) const {
    if (!digest_) return whole_hash_;
    return hash_hex(digest_->outline() + neighbour(block - 1) + neighbour(block + 1) +
                    digest_->related({block}, kSurroundingBytes));
  }

  [[nodiscard]] std::string neighbour(std::size_t block) const {
    if (!digest_ || block >= task_.blocks.size() || task_.silences.covers_all_rules(block)) return {};
    return std::string(task_.blocks[block].span.in(task_.text));
  }

  /// Takes what it can from the cache, and gives the passages that are left to read.
  std::vector<Excerpt> recall() {
    std::vector<Excerpt> passages;
    for (const std::size_t block : whole_.blocks()) {
      if (!task_.wanted[block] || task_.blocks[block].kind == outline::ProseBlock::Kind::TableCell) continue;
      ++readable_;
      if (recall(block)) continue;
      const std::size_t size = task_.blocks[block].span.size();
      if (passages.empty() || passages.back().text().size() + size > passage_bytes_) {
        passages.emplace_back(task_.text, task_.blocks);
      }
      passages.back().add(block);
      unread_.insert(block);
    }
    if (passages.empty() && !doubted_.empty()) passages.emplace_back(task_.text, task_.blocks);
    uncached_ = unread_;
    return passages;
  }

  /// False if the block must be read.
  bool recall(std::size_t block) {
    auto said = cache_.get(task_.blocks[block].span);
    if (!said) return false;
    const bool in_doubt = !said->remarks.empty() && said->surroundings != surroundings_of(block);
    // The digest for another passage would not show what has changed around this block.
    if (in_doubt && digest_) return false;
    for (std::size_t i = 0; i < said->remarks.size(); ++i) {
      auto& [annotation, stands] = said->remarks[i];
      const bool has_both_ends = resolve_related(task_.text, locator_, annotation);
      stands = stands && has_both_ends && !in_doubt;
      if (!in_doubt || !has_both_ends) continue;
      doubted_.push_back({block, i});
      unread_.insert(block);
    }
    said_[block] = *std::move(said);
    return true;
  }

  Result<model::Request> request_for(const Excerpt& passage, const std::vector<Doubted>& doubted) {
    const auto render = [&](std::string_view name, const json::object& data) {
      return model::render_prompt(services_.config, name, data, model_.info());
    };
    const auto masked = [&](std::string_view text, std::size_t most) { return shortened(mask_.mask(text), most); };
    const std::size_t spare = std::min(kMostDigestBytes, room_ - std::min(room_, passage.text().size()));
    const std::vector<std::size_t>& blocks = passage.blocks();
    model::Request request = base_;
    // First, and the same for every passage, so that a provider caches it.
    const json::object lead{
        {"Whole", digest_ ? "" : mask_.mask(whole_.text())},
        {"Outline", digest_ ? masked(digest_->outline(), std::min(kMostDigestBytes, room_ / 2) / 5) : ""}};
    request.system = STET_TRY(render("gadfly/whole", lead)) + "\n\n" + base_.system;

    json::array earlier;
    for (const auto [block, index] : doubted) {
      const Annotation& remark = said_[block].remarks[index].annotation;
      earlier.emplace_back(
          json::object{{"Number", earlier.size() + 1},
                       {"Quote", mask_.mask(on_one_line(remark.quote))},
                       {"Remark", mask_.mask(remark.rule + ". " + remark.explanation + " " + remark.question)}});
    }
    if (!earlier.empty()) request.tools.push_back(keep_tool());
    const bool is_all = !digest_ && blocks.size() == readable_ && asks_for_all();
    const json::object data{
        {"Draft", mask_.mask(passage.text())},
        {"All", is_all},
        {"Digest", digest_ ? mask_.mask(digest_->running(blocks, task_.windows, spare * 3 / 5)) : ""},
        {"Before", digest_ ? masked(neighbour(blocks.front() - 1), spare / 10) : ""},
        {"After", digest_ ? masked(neighbour(blocks.back() + 1), spare / 10) : ""},
        {"Earlier", std::move(earlier)}};
    request.messages = {model::user_message(STET_TRY(render("gadfly/draft", data)))};
    return request;
  }

  [[nodiscard]] bool asks_for_all() const {
    return std::ranges::all_of(whole_.blocks(),
                               [&](std::size_t i) { return task_.wanted[i] || task_.blocks[i].quoted; });
  }

  /// Gives the model's failure, if any.
  Result<std::optional<Error>> read_passage(const Excerpt& passage, ModelFindings& findings, const Run& run) {
    const std::vector<Doubted> doubted = std::exchange(doubted_, {});
    const Conversation conversation{task_, toolbox_, whole_, passage, mask_, services_.config.gadfly.max_turns};
    ModelReply reply = converse(model_, STET_TRY(request_for(passage, doubted)), conversation, run);
    if (reply.error && (reply.error->kind == ErrorKind::Cancelled || reply.error->kind == ErrorKind::Config)) {
      return std::unexpected(*reply.error);
    }
    ++findings.passages_sent;
    if (reply.lost_all) ++findings.passages_lost;

    std::set<std::size_t> read(passage.blocks().begin(), passage.blocks().end());
    for (std::size_t i = 0; i < doubted.size(); ++i) {
      said_[doubted[i].block].remarks[doubted[i].index].stands = reply.kept.contains(i + 1);
      read.insert(doubted[i].block);
    }
    std::set<std::size_t> touched = read;
    for (const ModelReply::Mark& mark : reply.marks) touched.insert(mark.block);
    const bool judged = STET_TRY(take_marks(std::move(reply.marks), findings, run));
    if (reply.error) return reply.error;
    for (const std::size_t block : touched) {
      if (read.contains(block)) unread_.erase(block);
      if (!judged || reply.lost_all) {
        uncached_.insert(block);
      } else if (read.contains(block)) {
        uncached_.erase(block);
      }
      BlockRemarks& said = said_[block];
      if (!said.remarks.empty()) said.surroundings = surroundings_of(block);
      if (!uncached_.contains(block)) cache_.put(task_.blocks[block].span, said);
    }
    return std::nullopt;
  }

  /// Through the guard. False if its judge failed.
  Result<bool> take_marks(std::vector<ModelReply::Mark> marks, ModelFindings& findings, const Run& run) {
    std::vector<Critique> critiques;
    for (const auto& [block, remark, related] : marks) {
      const std::string paragraph(task_.blocks[block].span.in(task_.text));
      critiques.push_back(remark.critique(related ? paragraph + "\n\n" + related->quote : paragraph));
    }
    const Vetting vetting = STET_TRY(vet(services_, critiques, whole_.text(), run));
    if (vetting.error) findings.judge_error = vetting.error;
    for (std::size_t i = 0; i < marks.size(); ++i) {
      Annotation annotation = std::move(marks[i].remark).vetted(vetting.verdicts[i]);
      annotation.related = std::move(marks[i].related);
      if (annotation.source == Source::ModelWords) {
        ++(annotation.withheld.empty() ? findings.guard.passed : findings.guard.withheld);
      }
      std::vector<Remark>& remarks = said_[marks[i].block].remarks;
      const auto same = std::ranges::find_if(remarks, [&](const Remark& other) {
        return other.annotation.span == annotation.span && other.annotation.rule_id == annotation.rule_id;
      });
      (same == remarks.end() ? remarks.emplace_back() : *same) = {std::move(annotation)};
    }
    return !vetting.error;
  }

  const Services& services_;
  model::Model& model_;
  const ModelTask& task_;
  const Toolbox& toolbox_;
  const model::Request& base_;
  std::size_t room_;
  Excerpt whole_;
  anchor::Locator locator_;
  ModelCache cache_;
  std::string whole_hash_;
  std::optional<Digest> digest_;  ///< Only if the whole does not fit.
  std::size_t passage_bytes_ = 0;
  std::size_t readable_ = 0;
  SecretMask mask_;

  std::map<std::size_t, BlockRemarks> said_;
  std::vector<Doubted> doubted_;
  std::set<std::size_t> unread_;    ///< Blocks that still await the model's answer.
  std::set<std::size_t> uncached_;  ///< Those, and the ones whose answer is worth asking for again.
};

Result<model::Request> base_request(const Services& services, const model::Model& model, const ModelTask& task,
                                    const Toolbox& toolbox) {
  const auto rule_data = [](const Rule* rule) { return json::object{{"Id", rule->id}, {"Rule", rule->rule}}; };
  std::vector<std::string> muted;
  for (const std::string& name : task.off) {
    if (is_models_own(name)) muted.push_back(name.substr(kModelsOwn.size()));
  }
  const json::object data{{"Rules", json_array(toolbox.rules(), rule_data)},
                          {"Muted", json_array(muted)},
                          {"Strict", task.strict},
                          {"Density", task.density},
                          {"Genre", redact(task.brief.genre)},
                          {"Audience", redact(task.brief.audience)},
                          {"Purpose", redact(task.brief.purpose)}};
  model::Request request;
  request.purpose = "gadfly";
  request.system = STET_TRY(model::render_prompt(services.config, "gadfly/critic", data, model.info()));
  request.plain_instructions = STET_TRY(model::render_prompt(services.config, "gadfly/plain", data, model.info()));
  request.tools = toolbox.tools();
  return request;
}

}  // namespace

Result<ModelFindings> ask_model_critic(const Services& services, model::Model& model, const ModelTask& task,
                                       const Run& run) {
  ModelFindings findings;
  const Toolbox toolbox = STET_TRY(Toolbox::open(services.config.gadfly, task.catalogue, task.off, task.strict));
  if (toolbox.rules().empty()) return findings;
  const model::Request base = STET_TRY(base_request(services, model, task, toolbox));
  std::size_t overhead = base.system.size();
  for (const model::Tool& tool : base.tools) overhead += write_json(tool.parameters).size();
  const std::size_t budget = kBytesInAToken * model::prompt_budget(model, kMostPromptTokens);
  for (std::size_t room = std::max(budget, overhead + kLeastRoom) - overhead;;) {
    ModelPass pass(services, model, task, toolbox, base, room);
    STET_TRY(pass.read(findings, run));
    if (!findings.error || findings.error->kind != ErrorKind::Context || room == kLeastRoom) return findings;
    findings.error.reset();
    room = std::max(kLeastRoom, pass.bytes_sent() / 2);
  }
}

}  // namespace stet::gadfly
