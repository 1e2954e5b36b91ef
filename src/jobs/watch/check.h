// The hooks' verdict on a change that git knows, for pre-commit and CI.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "core/base/error.h"
#include "core/base/shape.h"
#include "jobs/services.h"

namespace stet::watch {

/// By default, the work tree is held against HEAD.
struct CheckRequest {
  bool is_staged = false;
  std::string base;  ///< Then HEAD is held against where it parted from this.
  bool is_strict = false;
};

struct Finding {
  std::string file;
  std::size_t line = 1;
  std::string message;
};
BOOST_DESCRIBE_STRUCT(Finding, (), (file, line, message))

struct CheckReport {
  bool ok = true;
  std::vector<Finding> breaches;
  std::vector<Finding> removed_locks;
  std::vector<std::string> notices;
};
BOOST_DESCRIBE_STRUCT(CheckReport, (), (ok, breaches, removed_locks, notices))

[[nodiscard]] Result<CheckReport> check(const Services& services, const CheckRequest& request);

}  // namespace stet::watch
