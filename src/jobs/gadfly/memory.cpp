#include "jobs/gadfly/memory.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/base/hash.h"
#include "infra/store/store.h"
#include "infra/workspace/workspace.h"
#include "jobs/gadfly/merge.h"

namespace stet::gadfly {
namespace {

constexpr std::string_view kDismissalRecord = "gadfly.dismissal";
constexpr std::string_view kMuteRecord = "gadfly.mute";
constexpr std::string_view kNoteRecord = "gadfly.note";
constexpr std::string_view kMeasuresRecord = "gadfly.measures";
constexpr std::size_t kLatenciesKept = 200;

std::string text_in(const json::value& body, std::string_view key) { return string_field(body, key).value_or(""); }
std::int64_t count_in(const json::value& body, std::string_view key) { return integer_field(body, key).value_or(0); }

std::string record_name(const Dismissal& dismissal) {
  return dismissal.note + '\n' + key_of(dismissal.rule_id, dismissal.quote);
}

std::vector<ShownFlag> flags_from_stored(const json::value& body) {
  std::vector<ShownFlag> flags;
  for (const json::value& entry : array_field(body, "flags")) {
    const json::array* parts = entry.if_array();
    if (!parts || parts->size() < 4) continue;
    const auto text = [&](std::size_t i) {
      return (*parts)[i].is_string() ? std::string((*parts)[i].get_string()) : "";
    };
    flags.push_back({text(0), text(1), text(2), (*parts)[3] == json::value(true)});
  }
  return flags;
}

std::vector<double> latencies_from_stored(const json::value& body, std::string_view critic) {
  std::vector<double> times;
  for (const json::value& time : array_field(field(body, "latency"), critic)) {
    if (time.is_number()) times.push_back(time.to_number<double>());
  }
  return times;
}

Tallies tallies_from_stored(const json::value& body) {
  Tallies tallies;
  if (const json::object* rules = field(body, "rules").if_object()) {
    for (const auto& entry : *rules) {
      const json::value& rule = entry.value();
      tallies.rules[entry.key()] = {count_in(rule, "shown"), count_in(rule, "revised"), count_in(rule, "dismissed")};
    }
  }
  const json::value& guard = field(body, "guard");
  tallies.guard = {count_in(guard, "passed"), count_in(guard, "reworded"), count_in(guard, "dropped")};
  tallies.builtin_ms = latencies_from_stored(body, "builtin");
  tallies.model_ms = latencies_from_stored(body, "model");
  return tallies;
}

json::array latest_latencies(std::vector<double> times, const std::vector<double>& more) {
  times.insert(times.end(), more.begin(), more.end());
  times.erase(times.begin(), times.end() - static_cast<std::ptrdiff_t>(std::min(times.size(), kLatenciesKept)));
  return json_array(times, [](double ms) { return std::round(ms * 100) / 100; });
}

json::value stored_sum(Tallies sum, const Tallies& more) {
  for (const auto& [id, tally] : more.rules) {
    RuleTally& total = sum.rules[id];
    total = {total.shown + tally.shown, total.revised + tally.revised,
             std::max<std::int64_t>(0, total.dismissed + tally.dismissed)};
  }
  json::object rules;
  for (const auto& [id, tally] : sum.rules) {
    rules[id] = {{"shown", tally.shown}, {"revised", tally.revised}, {"dismissed", tally.dismissed}};
  }
  sum.guard += more.guard;
  const json::object guard{
      {"passed", sum.guard.passed}, {"reworded", sum.guard.reworded}, {"dropped", sum.guard.dropped}};
  const json::object latency{{"builtin", latest_latencies(sum.builtin_ms, more.builtin_ms)},
                             {"model", latest_latencies(sum.model_ms, more.model_ms)}};
  return json::object{{"rules", rules}, {"guard", guard}, {"latency", latency}};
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
  return Memory(*records, services.workspace.root().string());
}

store::Record Memory::record(std::string_view kind, std::string_view name, json::value body) const {
  return {std::string(kind), hash_hex(scope_ + '\n' + std::string(name), 32), scope_, std::move(body)};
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
  const auto records = STET_TRY(records_->list({std::string(kDismissalRecord), scope_}));
  std::vector<Dismissal> all;
  all.reserve(records.size());
  for (const store::Record& stored : records) {
    const json::value& body = stored.body;
    all.push_back({text_in(body, "id"), text_in(body, "note"), text_in(body, "ruleId"), text_in(body, "quote")});
  }
  return all;
}

Result<bool> Memory::add(const Dismissal& dismissal) const {
  const bool is_new = STET_TRY(body_of(kDismissalRecord, record_name(dismissal))).is_null();
  const json::object body{
      {"id", dismissal.id}, {"note", dismissal.note}, {"ruleId", dismissal.rule_id}, {"quote", dismissal.quote}};
  STET_TRY(records_->put(record(kDismissalRecord, record_name(dismissal), body)));
  return is_new;
}

Result<bool> Memory::remove(const Dismissal& dismissal) const {
  return records_->remove(kDismissalRecord, record(kDismissalRecord, record_name(dismissal)).id);
}

Result<std::vector<std::string>> Memory::mutes() const {
  const auto records = STET_TRY(records_->list({std::string(kMuteRecord), scope_}));
  std::vector<std::string> names;
  names.reserve(records.size());
  for (const store::Record& stored : records) names.push_back(text_in(stored.body, "ruleId"));
  return names;
}

Result<> Memory::set_muted(std::string_view rule_id, bool muted) const {
  const store::Record mute = record(kMuteRecord, rule_id, json::object{{"ruleId", rule_id}});
  if (muted) return records_->put(mute);
  const auto removed = records_->remove(mute.kind, mute.id);
  return removed ? Result<>() : std::unexpected(removed.error());
}

Result<std::vector<ShownFlag>> Memory::shown(std::string_view note) const {
  return flags_from_stored(STET_TRY(body_of(kNoteRecord, note)));
}

Result<> Memory::set_shown(std::string_view note, const std::vector<ShownFlag>& flags) const {
  json::object body{{"note", note}};
  body["flags"] = json_array(
      flags, [](const ShownFlag& flag) { return json::array{flag.id, flag.rule_id, flag.quote, flag.from_model}; });
  return records_->put(record(kNoteRecord, note, std::move(body)));
}

Result<std::optional<Dismissal>> Memory::find_shown(std::string_view id) const {
  const auto notes = STET_TRY(records_->list({std::string(kNoteRecord), scope_}));
  for (const store::Record& note : notes) {
    for (const ShownFlag& flag : flags_from_stored(note.body)) {
      if (flag.id == id) return Dismissal{flag.id, text_in(note.body, "note"), flag.rule_id, flag.quote};
    }
  }
  return std::nullopt;
}

Result<Tallies> Memory::tallies() const { return tallies_from_stored(STET_TRY(body_of(kMeasuresRecord, ""))); }

Result<> Memory::add(const Tallies& more) const {
  STET_TRY(records_->update(record(kMeasuresRecord, "", json::object{}), [&](json::value& body) -> Result<> {
    body = stored_sum(tallies_from_stored(body), more);
    return {};
  }));
  return {};
}

}  // namespace stet::gadfly
