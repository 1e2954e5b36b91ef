// The way out of each failure of a provider.
#pragma once
#include <string>
#include <string_view>

#include "infra/config/config.h"
#include "infra/model/wire/failure.h"

namespace stet::model {

/// `stet doctor` shows these too, so none may send the user there.
[[nodiscard]] std::string hint_for(const Failure& failure, const config::Config& config,
                                   const config::Provider& provider, std::string_view model);

}  // namespace stet::model
