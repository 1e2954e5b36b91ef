#include "jobs/gadfly/memory.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/codec.h"
#include "core/base/hash.h"
#include "infra/store/bodies.h"
#include "infra/store/store.h"
#include "infra/workspace/workspace.h"
#include "jobs/gadfly/merge.h"

/// A note has many, so each is only a list: [id, ruleId, quote, fromModel].
template <>
struct stet::StandIn<stet::gadfly::ShownFlag> {
  using Type = std::vector<json::value>;
  static Type of(const gadfly::ShownFlag& flag) {
    return {json::string(flag.id), json::string(flag.rule_id), json::string(flag.quote), flag.from_model};
  }
  static gadfly::ShownFlag back(Type parts) {
    parts.resize(4);
    const auto text = [&](std::size_t index) { return from_json_leniently<std::string>(parts[index]); };
    return {text(0), text(1), text(2), from_json_leniently<bool>(parts[3])};
  }
};

namespace stet::gadfly {
namespace {

constexpr std::string_view kDismissalRecord = "gadfly.dismissal";
constexpr std::string_view kMuteRecord = "gadfly.mute";
constexpr std::string_view kNoteRecord = "gadfly.note";
constexpr std::string_view kMeasuresRecord = "gadfly.measures";
constexpr std::size_t kLatenciesKept = 200;

struct MuteRecord {
  std::string rule_id;
};
BOOST_DESCRIBE_STRUCT(MuteRecord, (), (rule_id))

/// What was last shown.
struct NoteRecord {
  std::string note;
  std::vector<ShownFlag> flags;
};
BOOST_DESCRIBE_STRUCT(NoteRecord, (), (note, flags))

std::string record_name(const Dismissal& dismissal) {
  return dismissal.note + '\n' + key_of(dismissal.rule_id, dismissal.quote);
}

std::string record_id(const workspace::ProjectScope& scope, std::string_view name) {
  return hash_hex(scope.key + '\n' + std::string(name), 32);
}

void add_latencies(std::vector<double>& times, const std::vector<double>& more) {
  for (const double ms : more) times.push_back(std::round(ms * 100) / 100);
  times.erase(times.begin(), times.end() - static_cast<std::ptrdiff_t>(std::min(times.size(), kLatenciesKept)));
}

Tallies sum_of(Tallies sum, const Tallies& more) {
  for (const auto& [id, tally] : more.rules) {
    RuleTally& total = sum.rules[id];
    total = {total.shown + tally.shown, total.revised + tally.revised,
             std::max<std::int64_t>(0, total.dismissed + tally.dismissed)};
  }
  sum.guard += more.guard;
  add_latencies(sum.latency.builtin, more.latency.builtin);
  add_latencies(sum.latency.model, more.latency.model);
  return sum;
}

}  // namespace

double Preferences::standing_of(std::string_view rule_id) const {
  constexpr double kBenefitOfTheDoubt = 4;
  const auto found = tallies.rules.find(rule_id);
  if (found == tallies.rules.end()) return 1;
  const auto refusals = static_cast<double>(found->second.dismissed);
  return 1 - 0.8 * refusals / (refusals + static_cast<double>(found->second.revised) + kBenefitOfTheDoubt);
}

Result<Memory> Memory::open(const Services& services) {
  store::Records* records = STET_TRY(services.store.records());
  return Memory(*records, STET_TRY(workspace::shared_scopes(services.store, services.workspace.root())));
}

store::Record Memory::record(std::string_view kind, std::string_view name, json::value body) const {
  return {std::string(kind), record_id(scopes_.front(), name), scopes_.front().key, std::move(body)};
}

Result<json::value> Memory::body_of(std::string_view kind, std::string_view name) const {
  auto found = STET_TRY(records_->get(kind, record(kind, name).id));
  return found ? std::move(found->body) : json::value();
}

Result<Preferences> Memory::preferences(std::string_view note) const {
  Preferences preferences;
  const auto all = STET_TRY(dismissals());
  for (const Dismissal& dismissal : all) {
    if (dismissal.note == note) preferences.dismissed.insert(key_of(dismissal.rule_id, dismissal.quote));
  }
  preferences.muted = STET_TRY(mutes());
  preferences.tallies = STET_TRY(tallies());
  return preferences;
}

Result<std::vector<Dismissal>> Memory::dismissals() const {
  std::vector<Dismissal> all;
  for (const auto& [key, folder] : scopes_) {
    for (Dismissal& dismissal :
         STET_TRY(store::list_bodies<Dismissal>(*records_, {std::string(kDismissalRecord), key}))) {
      dismissal.note = folder / dismissal.note;
      all.push_back(std::move(dismissal));
    }
  }
  return all;
}

Result<bool> Memory::add(const Dismissal& dismissal) const {
  const bool is_new = STET_TRY(body_of(kDismissalRecord, record_name(dismissal))).is_null();
  STET_TRY(records_->put(record(kDismissalRecord, record_name(dismissal), to_json(dismissal))));
  return is_new;
}

Result<bool> Memory::remove(const Dismissal& dismissal) const {
  bool removed = false;
  for (const workspace::ProjectScope& scope : scopes_) {
    Dismissal stored = dismissal;
    if (!scope.folder.empty() && is_within(stored.note, scope.folder)) {
      stored.note = fs::path(stored.note).lexically_relative(scope.folder);
    }
    if (scope.folder / stored.note != dismissal.note) continue;
    removed |= STET_TRY(records_->remove(kDismissalRecord, record_id(scope, record_name(stored))));
  }
  return removed;
}

Result<std::vector<std::string>> Memory::mutes() const {
  std::vector<std::string> names;
  for (const workspace::ProjectScope& scope : scopes_) {
    for (MuteRecord& muted :
         STET_TRY(store::list_bodies<MuteRecord>(*records_, {std::string(kMuteRecord), scope.key}))) {
      if (std::ranges::find(names, muted.rule_id) == names.end()) names.push_back(std::move(muted.rule_id));
    }
  }
  return names;
}

Result<> Memory::set_muted(std::string_view rule_id, bool muted) const {
  if (muted) return records_->put(record(kMuteRecord, rule_id, to_json(MuteRecord{std::string(rule_id)})));
  for (const workspace::ProjectScope& scope : scopes_) {
    std::ignore = STET_TRY(records_->remove(kMuteRecord, record_id(scope, rule_id)));
  }
  return {};
}

Result<std::vector<ShownFlag>> Memory::shown(std::string_view note) const {
  return from_json_leniently<NoteRecord>(STET_TRY(body_of(kNoteRecord, note))).flags;
}

Result<> Memory::set_shown(std::string_view note, const std::vector<ShownFlag>& flags) const {
  return records_->put(record(kNoteRecord, note, to_json(NoteRecord{std::string(note), flags})));
}

Result<std::optional<Dismissal>> Memory::find_shown(std::string_view id) const {
  for (const auto& [key, folder] : scopes_) {
    const auto notes = STET_TRY(store::list_bodies<NoteRecord>(*records_, {std::string(kNoteRecord), key}));
    for (const auto& [note, flags] : notes) {
      const auto flag = std::ranges::find(flags, id, &ShownFlag::id);
      if (flag != flags.end()) return Dismissal{flag->id, folder / note, flag->rule_id, flag->quote};
    }
  }
  return std::nullopt;
}

Result<Tallies> Memory::tallies() const { return from_json_leniently<Tallies>(STET_TRY(body_of(kMeasuresRecord, ""))); }

Result<> Memory::add(const Tallies& more) const {
  STET_TRY(records_->update(record(kMeasuresRecord, "", json::object{}), [&](json::value& body) -> Result<> {
    body = to_json(sum_of(from_json_leniently<Tallies>(body), more));
    return {};
  }));
  return {};
}

}  // namespace stet::gadfly
