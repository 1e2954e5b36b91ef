#include "core/reply/lead_in.h"

#include <algorithm>
#include <string>

#include "core/base/strings.h"
#include "core/outline/language.h"
#include "core/text/code_fence.h"

namespace stet::reply {
namespace {

std::string_view end_of_prose(std::string_view line) {
  constexpr std::size_t kLongestProseLine = 2000;
  return trim(line.substr(line.size() - std::min(line.size(), kLongestProseLine)));
}

std::string_view last_sentence_of(std::string_view line) {
  for (const std::string_view stop : {". ", "! ", "? "}) {
    if (const std::size_t at = line.rfind(stop); at != std::string_view::npos) line.remove_prefix(at + 1);
  }
  return line;
}

}  // namespace

LeadIn::LeadIn(std::string_view line)
    : sentence_(last_sentence_of(end_of_prose(line))), line_(end_of_prose(line)), last_sentence_(sentence_) {}

LeadIn LeadIn::above(const Scanner& scanner) {
  for (std::size_t index = scanner.at; index-- > scanner.prose_begin;) {
    LeadIn lead_in(scanner.line(index));
    if (lead_in.line_.size() > 1 || (lead_in.line_.size() == 1 && !lead_in.mentions("only a name"))) return lead_in;
  }
  return LeadIn("");
}

bool LeadIn::is_about(std::string_view file) const {
  const bool holds_tests =
      Wording(replace_all(replace_all(file, "Test", " test"), ".", " ")).is("tests") || file.ends_with(".rs");
  return (!holds_tests && !outline::language_of(file).is_prose() && mentions("test")) || mentions("mistake") ||
         mentions("elsewhere");
}

patch::SaidPlace LeadIn::place() const {
  using enum patch::SaidPlace::Relation;
  const auto parts = split(sentence_, '`');
  patch::SaidPlace place;
  for (std::size_t at = 1; at + 1 < parts.size(); at += 2) place.name.append(parts[at]).push_back(' ');
  if (!mentions("addition")) return place;
  for (std::size_t at = 1; at + 1 < parts.size(); at += 2) {
    const Wording before(parts[at - 1]);
    if (before.is("after") || before.is("before")) return {before.is("after") ? After : Before, std::string(parts[at])};
    if (before.is("inside") && !parts[at].contains('.')) place = {Inside, std::string(parts[at])};
  }
  if (place.relation == Inside) return is("at top") ? patch::SaidPlace{} : place;
  if (is("after imports")) return {AfterImports};
  // Inside, without a name, is anywhere in the file.
  const auto relation = is("at end") ? AtEnd : is("at top") ? AtTop : is("only adds") ? Inside : None;
  return relation == None ? place : patch::SaidPlace{relation};
}

bool describes_whole_file(const Scanner& scanner) {
  constexpr std::size_t kMostLines = 4;
  for (std::size_t index = scanner.at; index > scanner.prose_begin && index + kMostLines > scanner.at; --index) {
    if (LeadIn(scanner.line(index - 1)).is("whole")) return true;
  }
  return false;
}

bool says_something_went(const Scanner& scanner, std::size_t closer) {
  constexpr std::size_t kMostLines = 12;
  const auto says_so = [&](std::size_t index) {
    return Wording(end_of_prose(scanner.line(index))).is("something went");
  };
  for (std::size_t index = scanner.at; index > scanner.prose_begin && index + kMostLines > scanner.at; --index) {
    if (says_so(index - 1)) return true;
  }
  for (std::size_t index = closer + 1; index <= closer + kMostLines && !fence_line(scanner.line(index)); ++index) {
    if (says_so(index)) return true;
  }
  return false;
}

}  // namespace stet::reply
