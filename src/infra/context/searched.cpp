#include "infra/context/searched.h"

#include <algorithm>

#include "core/base/glob.h"
#include "core/base/secrets.h"
#include "core/text/notebook/cell_text.h"
#include "core/text/span.h"
#include "infra/config/config.h"
#include "infra/context/generated.h"

namespace stet::context {

bool is_searched(const config::Config& config, std::string_view name) {
  return !is_lockfile(name) && !is_named_as_generated(name) && !name.ends_with(".map") && !name.ends_with(".svg") &&
         !any_glob_matches(config.ignore, name);
}

std::size_t most_searched_bytes(std::string_view name) {
  return notebook::is_notebook_name(name) ? limits::kFileBytes : kLargestSearched;
}

void hide_secrets(std::string& text) {
  for (const Secret& secret : find_secrets(text)) {
    std::fill_n(text.begin() + static_cast<std::ptrdiff_t>(span_of(secret.text, text).begin), secret.text.size(), '*');
  }
}

}  // namespace stet::context
