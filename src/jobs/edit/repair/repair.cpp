#include "jobs/edit/repair/repair.h"

#include <fmt/format.h>

#include <algorithm>
#include <functional>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "core/base/secrets.h"
#include "core/base/strings.h"
#include "core/reply/resolve_reply.h"
#include "core/text/lines.h"
#include "infra/config/config.h"
#include "infra/model/asking.h"
#include "infra/model/models.h"
#include "infra/model/prompts.h"
#include "jobs/edit/generate/written_edits.h"
#include "jobs/edit/prompting.h"
#include "jobs/edit/repair/allowance.h"
#include "jobs/edit/view.h"

namespace stet::edit {
namespace {

/// The second try is told what was wrong with the first.
constexpr std::size_t kMostPlacingTries = 2;

/// A file with refused edits.
struct Unfinished {
  Snapshot file;  ///< As the other edits leave it.
  std::vector<patch::Edit> edits;
};

bool is_placing_refusal(const patch::Refusal& refusal) {
  return refusal.index > 0 && !refusal.file.empty() && patch::is_about_placing(refusal.code);
}

bool changes_only_text(const patch::Edit& edit) {
  return !std::holds_alternative<patch::CreateEdit>(edit.action) &&
         !std::holds_alternative<patch::DeleteEdit>(edit.action) &&
         !std::holds_alternative<patch::RenameEdit>(edit.action);
}

class Repair {
 public:
  Repair(const Services& services, const landing::Intent& intent, const patch::Reader& read, const Run& run)
      : services_(services), intent_(intent), read_(read), run_(run), model_(*services.models.main()) {}

  /// Fails (Refused) if the model cannot place them.
  Result<landing::Proposal> of(const landing::Proposal& refused) {
    STET_TRY(set_aside(refused.refusals));
    run_.progress("repair", "Placing the refused edits");
    for (std::size_t tries = 1;; ++tries) {
      const auto build = [&](std::size_t budget) { return request_within(budget); };
      const auto answer = STET_TRY(model::ask_shrinking(model_, services_.config.edit.max_context_tokens, build, run_));
      const std::string transcript = edits_in(answer, secrets_).transcript;
      if (trim(transcript).starts_with("CANNOT")) return fail(ErrorKind::Refused, "it cannot tell where they go");
      auto proposal = proposal_with(transcript);
      if (proposal) {
        proposal->explanation = refused.explanation;
        proposal->edit_count = refused.edit_count;
        proposal->notices.push_back(
            fmt::format("{} placed {}", model_.info().label(), counted(refusals_.size(), "edit")));
      }
      if (proposal || proposal.error().kind != ErrorKind::Refused || tries == kMostPlacingTries) return proposal;
      const json::object data{{"Refusal", "Not accepted: " + proposal.error().message}, {"Whole", false}};
      turns_.push_back(model::assistant_message(is_blank(transcript) ? "(nothing)" : transcript));
      turns_.push_back(model::user_message(STET_TRY(render("edit/repair", data))));
    }
  }

 private:
  /// Takes the refused edits out of the reply's, and then those that cannot be made without them.
  Result<> set_aside(std::vector<patch::Refusal> refusals) {
    placed_ = reply::read_reply(intent_.reply, intent_.default_file, read_).edits;
    std::vector<std::size_t> numbers;
    while (numbers.size() < placed_.size()) numbers.push_back(numbers.size() + 1);
    patch::Resolution rest;
    for (; !refusals.empty(); refusals = rest.refusals) {
      std::set<std::size_t, std::greater<>> taken;
      for (patch::Refusal& refusal : refusals) {
        if (!is_placing_refusal(refusal) || !changes_only_text(placed_.at(refusal.index - 1))) {
          return fail(ErrorKind::Refused, "not all that is wrong with the reply is a matter of place");
        }
        if (!taken.insert(refusal.index - 1).second) continue;
        unfinished_[refusal.file].edits.push_back(placed_[refusal.index - 1]);
        refusal.index = numbers[refusal.index - 1];
        refusals_.push_back(std::move(refusal));
      }
      for (const std::size_t index : taken) {
        if (index + 1 < placed_.size()) placed_[index + 1].follows_last &= placed_[index].follows_last;
        placed_.erase(placed_.begin() + static_cast<std::ptrdiff_t>(index));
        numbers.erase(numbers.begin() + static_cast<std::ptrdiff_t>(index));
      }
      rest = {};
      if (!placed_.empty()) rest = STET_TRY(patch::resolve(placed_, intent_.default_file, read_));
    }
    for (auto& [name, unfinished] : unfinished_) {
      unfinished.file = STET_TRY(read_(name));
      for (const patch::ResolvedFile& file : rest.files) {
        if (file.base.name == name) unfinished.file.text = file.changes.apply(file.base.text);
      }
    }
    return {};
  }

  Result<std::string> render(std::string_view name, const json::object& data) {
    return secrets_.mask(STET_TRY(model::render_prompt(services_.config, name, data, model_.info())));
  }

  Result<model::Request> request_within(std::size_t budget) {
    const std::size_t share = budget * kBytesPerToken / 2 / unfinished_.size();
    std::string texts;
    for (const auto& [name, unfinished] : unfinished_) {
      const Source source(unfinished.file);
      std::string query;
      for (const patch::Refusal& refusal : refusals_) {
        if (refusal.file != name) continue;
        for (const patch::Candidate& candidate : refusal.candidates) query += candidate.text;
      }
      texts += source.text.size() <= share
                   ? whole_view(source).text
                   : matching_view(source, query.empty() ? intent_.reply : query, {}, share, run_).text;
    }
    const json::object data{
        {"Texts", texts},
        {"Reply", with_endings(intent_.reply, "\n")},
        {"Refusals", json_array(refusals_, [](const auto& each) { return json::string(patch::describe(each)); })}};
    model::Request request{.purpose = "repair"};
    request.system = STET_TRY(render("edit/place", data));
    request.messages.push_back(model::user_message(STET_TRY(render("edit/place-request", data))));
    request.messages.insert(request.messages.end(), turns_.begin(), turns_.end());
    return request;
  }

  /// The model's edits, each for one of the unfinished files.
  Result<std::vector<patch::Edit>> edits_of_answer(const std::string& transcript) const {
    const auto text = secrets_.unmask_for_writing(transcript);
    if (!text) return fail(ErrorKind::Refused, text.error().message);
    auto parsed = reply::read_reply(*text, unfinished_.size() == 1 ? unfinished_.begin()->first : "", read_);
    if (parsed.fault) return fail(ErrorKind::Refused, "its answer cannot be read: " + parsed.fault->message);
    if (parsed.edits.empty()) return fail(ErrorKind::Refused, "its answer has no edit");
    for (patch::Edit& edit : parsed.edits) {
      const auto file = read_(edit.file);
      if (!file || !unfinished_.contains(file->name) || !changes_only_text(edit)) {
        return fail(ErrorKind::Refused, "its answer does more than change the files of the refused edits");
      }
      edit.file = file->name;
    }
    return std::move(parsed.edits);
  }

  Result<landing::Proposal> proposal_with(const std::string& transcript) const {
    landing::Intent intent = intent_;
    intent.reply.clear();
    intent.edits = placed_;
    auto answered = STET_TRY(edits_of_answer(transcript));
    std::ranges::move(answered, std::back_inserter(intent.edits));
    landing::Proposal proposal = STET_TRY(landing::propose(services_, std::move(intent), read_));
    if (proposal.refused()) {
      return fail(ErrorKind::Refused, "its answer was refused too: " + proposal.refusals.front().message);
    }
    // What is held back is judged too, since the user may still take it.
    const auto outcomes = landing::outcomes_of(proposal, proposal.all());
    for (const auto& [name, unfinished] : unfinished_) {
      const auto outcome = std::ranges::find_if(
          outcomes, [&](const landing::FileOutcome& each) { return each.before->name == unfinished.file.name; });
      if (outcome == outcomes.end()) return fail(ErrorKind::Refused, "its answer leaves an edit unmade");
      const std::string& after = outcome->after.text;
      if (const auto checked = check_placement(unfinished.edits, unfinished.file.text, after); !checked) {
        return fail(ErrorKind::Refused, fmt::format("in {}, its answer {}", name, checked.error()));
      }
    }
    return proposal;
  }

  const Services& services_;
  const landing::Intent& intent_;
  const patch::Reader& read_;
  const Run& run_;
  model::Model& model_;
  std::vector<patch::Edit> placed_;  ///< Those that need no help.
  std::vector<patch::Refusal> refusals_;
  std::map<std::string, Unfinished> unfinished_;
  std::vector<model::Message> turns_;
  SecretMask secrets_;
};

}  // namespace

bool is_repairable(const landing::Proposal& proposal) {
  return proposal.refused() && std::ranges::all_of(proposal.refusals, is_placing_refusal);
}

Result<landing::Proposal> propose_with_repair(const Services& services, const landing::Intent& intent,
                                              const patch::Reader& read, const Run& run) {
  landing::Proposal proposal = STET_TRY(landing::propose(services, intent, read));
  if (!proposal.refused()) return proposal;
  if (!is_repairable(proposal)) {
    run.warn("no model was asked, since --repair only finds the place of an edit that is otherwise sound");
    return proposal;
  }
  if (services.models.main() == nullptr) {
    run.warn(fmt::format("--repair needs a model. {}", model::kHowToSetAModel));
    return proposal;
  }
  auto repaired = Repair(services, intent, read, run).of(proposal);
  if (repaired || repaired.error().kind != ErrorKind::Refused) return repaired;
  run.warn("the model did not place the refused edits: " + repaired.error().message);
  return proposal;
}

}  // namespace stet::edit
