// What Gadfly keeps in Records about a workspace. The bodies only ever grow.
#pragma once
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/error.h"
#include "core/base/shape.h"
#include "infra/store/records.h"
#include "infra/workspace/project_keys.h"
#include "jobs/gadfly/annotation.h"
#include "jobs/gadfly/feedback.h"
#include "jobs/services.h"

namespace stet::gadfly {

struct RuleTally {
  std::int64_t shown = 0;
  std::int64_t revised = 0;
  std::int64_t dismissed = 0;
};
BOOST_DESCRIBE_STRUCT(RuleTally, (), (shown, revised, dismissed))

/// What became of the annotations that a model worded itself.
struct GuardTally {
  std::int64_t passed = 0;
  std::int64_t withheld = 0;  ///< In part, or whole.
  // Only the first release did these.
  std::int64_t reworded = 0;
  std::int64_t dropped = 0;

  GuardTally& operator+=(const GuardTally& more) {
    *this = {passed + more.passed, withheld + more.withheld, reworded + more.reworded, dropped + more.dropped};
    return *this;
  }
};
BOOST_DESCRIBE_STRUCT(GuardTally, (), (passed, withheld, reworded, dropped))

/// In milliseconds: the latest few hundred of each critic.
struct Latencies {
  std::vector<double> builtin;
  std::vector<double> model;
};
BOOST_DESCRIBE_STRUCT(Latencies, (), (builtin, model))

struct Tallies {
  std::map<std::string, RuleTally, std::less<>> rules;
  GuardTally guard;
  Latencies latency;
};
BOOST_DESCRIBE_STRUCT(Tallies, (), (rules, guard, latency))

/// How the writer's past answers bear on one note.
struct Preferences {
  std::set<std::string> dismissed;  ///< See key_of().
  std::vector<std::string> muted;
  Tallies tallies;

  /// From 1 down towards 0.2, as the rule's flags are dismissed rather than acted on.
  [[nodiscard]] double standing_of(std::string_view rule_id) const;
};

struct ShownFlag {
  std::string id;
  std::string rule_id;
  std::string quote;
  bool from_model = false;
  bool operator==(const ShownFlag&) const = default;
};

class Memory {
 public:
  [[nodiscard]] static Result<Memory> open(const Services& services);

  [[nodiscard]] Result<Preferences> preferences(std::string_view note) const;

  [[nodiscard]] Result<std::vector<Dismissal>> dismissals() const;
  /// Each gives whether it changed anything.
  [[nodiscard]] Result<bool> add(const Dismissal& dismissal) const;
  [[nodiscard]] Result<bool> remove(const Dismissal& dismissal) const;

  [[nodiscard]] Result<std::vector<std::string>> mutes() const;
  [[nodiscard]] Result<> set_muted(std::string_view rule_id, bool muted) const;

  [[nodiscard]] Result<std::vector<ShownFlag>> shown(std::string_view note) const;
  [[nodiscard]] Result<> set_shown(std::string_view note, const std::vector<ShownFlag>& flags) const;
  /// What dismissing the flag with this id, in whichever note, would be.
  [[nodiscard]] Result<std::optional<Dismissal>> find_shown(std::string_view id) const;

  [[nodiscard]] Result<Tallies> tallies() const;
  [[nodiscard]] Result<> add(const Tallies& more) const;

 private:
  Memory(store::Records& records, std::vector<workspace::ProjectScope> scopes)
      : records_(&records), scopes_(std::move(scopes)) {}
  [[nodiscard]] store::Record record(std::string_view kind, std::string_view name, json::value body = {}) const;
  [[nodiscard]] Result<json::value> body_of(std::string_view kind, std::string_view name) const;

  store::Records* records_;
  std::vector<workspace::ProjectScope> scopes_;  ///< The first is written to.
};

}  // namespace stet::gadfly
