#include "frontends/shared/job_parts.h"

#include <array>

#include "infra/config/config.h"
#include "jobs/edit/edit.h"
#include "jobs/gadfly/gadfly.h"
#include "jobs/review/review.h"

namespace stet::frontend {
namespace {

Result<> check_gadfly_rules(const config::Config& config) {
  STET_TRY(gadfly::Catalogue::load(config.gadfly));
  return {};
}

}  // namespace

std::span<const admin::JobMeasures> job_measures() {
  static constexpr std::array kMeasures{edit::measures, review::measures, gadfly::measures};
  return kMeasures;
}

std::span<const admin::ConfigCheck> job_config_checks() {
  static constexpr std::array kChecks{check_gadfly_rules};
  return kChecks;
}

}  // namespace stet::frontend
