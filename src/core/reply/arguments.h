// The arguments of editing tools, under all their names, and those that a call cannot be carried out without.
#pragma once
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "core/base/json.h"

namespace stet::reply {

// Keys in lower case and without underscores.
inline constexpr std::string_view kPathKeys =
    " filepath path file filename targetfile targetfilepath relativepath absolutepath ";
inline constexpr std::string_view kOldKeys =
    " oldstring oldtext oldstr oldcontent oldcode old search searchtext find original targetcontent ";
inline constexpr std::string_view kNewKeys =
    " newstring newtext newstr newcontent newcode new replace replacetext replacement updated replacementcontent ";
inline constexpr std::string_view kEveryKeys = " replaceall allowmultiple ";
inline constexpr std::string_view kContentKeys = " content contents filetext filecontent newcontent ";
inline constexpr std::string_view kSketchKeys = " codeedit editsnippet sketch ";
inline constexpr std::string_view kPatchKeys = " patch diff patchtext input reply edits ";
inline constexpr std::string_view kToolKeys = " command action name tool toolname type ";
inline constexpr std::string_view kInnerKeys =
    " edits changes replacements replacementchunks files operations operation toolcalls toolcall calls function"
    " functioncall arguments args input parameters params content message ";

[[nodiscard]] bool is_key(std::string_view key, std::string_view keys);
[[nodiscard]] const json::value* member_among(const json::object& object, std::string_view keys);
/// With LF line ends.
[[nodiscard]] std::optional<std::string> text_among(const json::object& object, std::string_view keys);
/// 0 if there is none. Tags give numbers and flags as text, so that will do here and below.
[[nodiscard]] std::size_t count_among(const json::object& object, std::string_view keys);
[[nodiscard]] std::optional<bool> flag_among(const json::object& object, std::string_view keys);

/// What a call is about to be read as.
enum class CallKind { Replacement, WholeFile, Deletion };
/// What the call asks for that would be lost if it were read so, as a clause. Empty if nothing would.
[[nodiscard]] std::string contradiction_in(const json::object& arguments, std::string_view tool, CallKind kind);

}  // namespace stet::reply
