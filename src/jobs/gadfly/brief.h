// What a draft is, whom it is for and what it should do, in the writer's own words.
#pragma once
#include <string>
#include <string_view>
#include <vector>

namespace stet::config {
struct Gadfly;
}

namespace stet::gadfly {

struct Brief {
  std::string genre;
  std::string audience;
  std::string purpose;
};

/// Each field as it was `asked` for, or else from the front matter of `text`, or else from the config. Adds a notice
/// if the front matter names one but cannot be read.
[[nodiscard]] Brief brief_for(Brief asked, std::string_view text, const config::Gadfly& settings,
                              std::vector<std::string>& notices);

}  // namespace stet::gadfly
