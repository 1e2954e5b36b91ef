// What is merely not shown stays. This finds the rows that a script would delete for no better reason than that.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "core/patch/refusal.h"
#include "core/patch/sketch/alignment.h"

namespace stet::patch {

struct Omission {
  std::size_t begin = 0;  ///< Rows of the file.
  std::size_t end = 0;
  RefusalCode code = RefusalCode::Fragment;
  std::string message;
};

/// In the file's order.
[[nodiscard]] std::vector<Omission> omissions_of(const LineTree& file, const Block& block, const Script& script);
/// The script that keeps those rows.
[[nodiscard]] Script keeping(Script script, const std::vector<Omission>& omissions);

}  // namespace stet::patch
