#include "jobs/watch/ledger.h"

#include <fmt/format.h>

#include <algorithm>
#include <tuple>
#include <utility>

#include "core/base/codec.h"
#include "infra/store/stored_json.h"

namespace stet::watch {

bool Call::names(const Step& step) const { return std::ranges::find(named, step.name) != named.end(); }

bool Call::may_cover(const Step& step) const {
  return begin_ns < step.when_ns && (is_open || step.when_ns <= end_ns) && (reaches_anything || names(step));
}

Turn* Ledger::turn_of(const std::string& session) {
  const auto found = std::ranges::find(turns, session, &Turn::session);
  return found == turns.end() ? nullptr : &*found;
}

bool Ledger::has_open_calls() const {
  return std::ranges::any_of(turns, [](const Turn& turn) { return std::ranges::any_of(turn.calls, &Call::is_open); });
}

void Ledger::note(std::vector<Step> seen) {
  for (Step& step : seen) {
    if (!step.owner.empty() || likeliest_maker(step) != nullptr) steps.push_back(std::move(step));
  }
}

const Turn* Ledger::likeliest_maker(const Step& step) const {
  const Turn* likeliest = nullptr;
  std::tuple<bool, bool, std::int64_t> best;
  for (const Turn& turn : turns) {
    for (const Call& call : turn.calls) {
      if (!call.may_cover(step)) continue;
      if (const std::tuple rank(!call.has_not_run(), call.names(step), call.begin_ns); rank > best)
        std::tie(best, likeliest) = std::pair(rank, &turn);
    }
  }
  return likeliest;
}

void Ledger::remove_turn(const std::string& session) {
  std::erase_if(turns, [&](const Turn& turn) { return turn.session == session; });
  std::erase_if(steps, [&](const Step& step) {
    return step.owner.empty() ? likeliest_maker(step) == nullptr : step.owner == session;
  });
}

Result<fs::path> watch_folder(store::Store& store) { return STET_TRY(store.folder()) / "watch"; }

Ledger read_ledger(const fs::path& file, const store::Store& store) {
  const auto bytes = read_bytes(file, 16 * limits::kFileBytes);
  if (!bytes && bytes.error().kind == ErrorKind::NotFound) return {};
  if (const auto stored = store::parse_stored_json(bytes.value_or(""))) return from_json_leniently<Ledger>(*stored);
  store.warn(fmt::format("{} was damaged, so what the agent has done in this turn so far is not checked or recorded",
                         file.string()));
  return {};
}

Result<> write_ledger(const fs::path& file, const Ledger& ledger) {
  return replace_file(file, store::write_stored_json(to_json(ledger)), FileMode{.bits = 0600}, Sync::No);
}

}  // namespace stet::watch
