// All that is known of one workspace's turns and files. Hooks wait for each other while one has it open.
#pragma once
#include <memory>
#include <string>
#include <vector>

#include "infra/system/descriptor.h"
#include "jobs/services.h"
#include "jobs/watch/event.h"
#include "jobs/watch/file_table.h"
#include "jobs/watch/ledger.h"
#include "jobs/watch/survey.h"
#include "jobs/watch/versions.h"

namespace stet::watch {

class Desk {
  fs::path folder_;
  Descriptor lock_;

 public:
  [[nodiscard]] static Result<fs::path> folder_for(const Services& services);
  [[nodiscard]] static Result<std::unique_ptr<Desk>> open(const Services& services, const HookSettings& settings);
  Desk(const Services& services, const HookSettings& settings, fs::path folder, Descriptor lock);

  enum class Look { Quick, Full };
  [[nodiscard]] Result<std::vector<Step>> look(Look kind, std::vector<std::string> named = {});
  /// After a full look, it also removes the copies that nothing needs any more.
  [[nodiscard]] Result<> save();

  const Services& services;
  const HookSettings& settings;
  Ledger ledger;
  FileTable table;
  Versions versions;
  Survey survey;

 private:
  bool has_looked_fully_ = false;
};

}  // namespace stet::watch
