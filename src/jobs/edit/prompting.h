// What the prompts of this job share.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "core/base/json.h"
#include "infra/model/model.h"
#include "jobs/edit/request.h"
#include "jobs/edit/source.h"

namespace stet::edit {

/// Low, so that a size in bytes made from a budget in tokens keeps to it.
inline constexpr std::size_t kBytesPerToken = 3;

/// [{Role,Text}]: the latest turns, in about `bytes`.
[[nodiscard]] json::array history_data(const std::vector<Turn>& history, std::size_t bytes);
/// [{Directive,File,Lines,Target,Reason}]
[[nodiscard]] json::array marks_data(const std::vector<fence::Mark>& marks, const Sources& sources);
/// The words to search by: the request and, if it is short, the one before it, to which "it" may refer.
[[nodiscard]] std::string query_of(const Request& request);
[[nodiscard]] bool all_prose(const Sources& sources);

/// The schema of an object that has these properties and no others, which a server can enforce.
[[nodiscard]] json::value closed_object(const json::object& properties);
[[nodiscard]] json::value text_schema();
[[nodiscard]] json::value choice_schema(const json::array& names);
[[nodiscard]] json::value list_schema(const json::value& item);

void add_usage(Spend& spend, const model::Usage& usage);

}  // namespace stet::edit
