// What `stet stats` and `stet eval` share to compare edits with and without marks.
#pragma once
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/base/shape.h"
#include "infra/system/run.h"
#include "jobs/measures.h"

namespace stet::edit {

enum class Arm { Marks, Plain };
BOOST_DESCRIBE_ENUM(Arm, Marks, Plain)

[[nodiscard]] inline std::string label_of(Arm arm) { return arm == Arm::Marks ? "with marks" : "without marks"; }

struct SpendNote {
  std::int64_t tokens = 0;
  std::optional<double> cost;  ///< Unknown if any call had no price.
};
BOOST_DESCRIBE_STRUCT(SpendNote, (), (tokens, cost))

[[nodiscard]] inline SpendNote spend_note(const Spend& spend) {
  return {spend.input_tokens + spend.output_tokens,
          spend.unpriced_calls > 0 ? std::nullopt : std::optional(spend.dollars)};
}

/// One field over the records that have it. True counts as 1.
struct Tally {
  double sum = 0;
  double count = 0;

  [[nodiscard]] std::optional<double> mean() const { return ratio_of(sum, count); }
};

template <class Record, class Value>
[[nodiscard]] Tally tally(const std::vector<Record>& records, Value Record::* member) {
  Tally total;
  for (const Record& record : records) {
    if (const std::optional value = record.*member) {
      total.sum += static_cast<double>(*value);
      ++total.count;
    }
  }
  return total;
}

template <class Record>
[[nodiscard]] SpendNote total_spend(const std::vector<Record>& records, std::optional<SpendNote> Record::* step) {
  SpendNote total{.cost = 0};
  for (const Record& record : records) {
    if (const auto& spent = record.*step) {
      total.tokens += spent->tokens;
      total.cost = total.cost && spent->cost ? std::optional(*total.cost + *spent->cost) : std::nullopt;
    }
  }
  return total;
}

}  // namespace stet::edit
