// What the main model is told: the method, the marked blocks with their context, and how to answer.
#pragma once
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "core/base/secrets.h"
#include "infra/model/model.h"
#include "jobs/edit/generate/work.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/edit/source.h"

namespace stet::edit {

enum class ReplyForm {
  Answer,    ///< To a question.
  Sections,  ///< The section tools, for one Markdown document.
  Pairs,     ///< Old and new text.
  Whole,     ///< The whole text of one file.
};

/// What one conversation with the main model is about.
struct Assignment {
  const Plan& plan;
  const Sources& sources;
  const Work& work;
  bool is_part = false;  ///< Other conversations do the rest of the request.

  [[nodiscard]] ReplyForm reply_form() const;
  /// The one stretch of a document that a part is about, if it is only that. A whole text in the reply replaces it.
  [[nodiscard]] const fence::Mark* sole_stretch() const;
};

/// By the file's name.
using Shown = std::map<std::string, std::vector<Span>, std::less<>>;

struct Brief {
  model::Request request;
  Shown shown;
  std::string cuts;  ///< What did not fit of the read-only context, for people.
};

/// With secrets masked. The work is shown in full, and the rest as far as `budget` tokens allow.
[[nodiscard]] Result<Brief> write_brief(const Services& services, const Assignment& assignment, ReplyForm form,
                                        std::size_t budget, SecretMask& secrets, const Run& run);

}  // namespace stet::edit
