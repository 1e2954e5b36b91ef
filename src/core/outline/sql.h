// The statements of an SQL script, each under the name of what it creates or changes.
#pragma once
#include <string_view>

#include "core/outline/survey.h"

namespace stet::outline {

[[nodiscard]] Survey survey_sql(std::string_view text);

}  // namespace stet::outline
