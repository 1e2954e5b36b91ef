// What the prompts of this job share.
#pragma once
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "core/base/json.h"
#include "infra/context/lookups.h"
#include "infra/model/model.h"
#include "jobs/edit/request.h"
#include "jobs/edit/source.h"
#include "jobs/services.h"

namespace stet::edit {

/// Low, so that a size in bytes made from a budget in tokens keeps to it.
inline constexpr std::size_t kBytesPerToken = 3;

/// How much of a prompt of `budget` tokens the files may take, in bytes.
[[nodiscard]] constexpr std::size_t room_for_files(std::size_t budget) { return budget * kBytesPerToken * 3 / 4; }
/// The same, for the main model.
[[nodiscard]] std::size_t room_for_files(const Services& services);

/// What a model may look up: the request's texts and, if they are on disk, the workspace.
[[nodiscard]] context::Tree tree_of(const Services& services, const Request& request);
/// Gives each once, as "read pay.py:10-24", and names them in a notice.
std::vector<std::string> tell_of_lookups(const std::vector<context::Lookup>& lookups, std::string_view who,
                                         const Run& run);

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

void add_spend(Spend& spend, const Spend& more);
void add_usage(Spend& spend, const model::Usage& usage);

}  // namespace stet::edit
