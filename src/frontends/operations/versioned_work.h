// Work on one version of a text, which is pointless once work on a later version has begun.
#pragma once
#include <cstdint>
#include <functional>
#include <optional>
#include <stop_token>
#include <string>

#include "infra/system/run.h"

namespace stet::operations {

/// Only work that is under way counts, so a client may begin again from any version. Work without one is left alone.
class VersionedWork {
 public:
  VersionedWork(std::string text_id, std::optional<std::int64_t> version, const Run& run);
  VersionedWork(const VersionedWork&) = delete;
  VersionedWork& operator=(const VersionedWork&) = delete;
  ~VersionedWork();

  /// Stops when the Run that was given does, or when this is overtaken.
  [[nodiscard]] const Run& run() const { return run_; }
  [[nodiscard]] bool is_overtaken() const { return stop_.stop_requested() && !given_stop_.stop_requested(); }

 private:
  std::string text_id_;
  std::optional<std::int64_t> version_;
  Run run_;
  std::stop_source stop_;
  std::stop_token given_stop_;
  std::stop_callback<std::function<void()>> pass_on_;
};

}  // namespace stet::operations
