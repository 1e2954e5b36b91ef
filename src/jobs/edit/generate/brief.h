// What the main model is told: the method, the marked blocks with their context, and how to answer.
#pragma once
#include <cstddef>
#include <string>
#include <vector>

#include "core/base/secrets.h"
#include "infra/model/model.h"
#include "jobs/edit/plan/plan.h"
#include "jobs/edit/source.h"

namespace stet::edit {

enum class ReplyForm {
  Answer,    ///< To a question.
  Sections,  ///< The section tools, for one Markdown document.
  Pairs,     ///< Old and new text.
  Whole,     ///< The whole text of one file.
};
[[nodiscard]] ReplyForm reply_form_for(const Plan& plan, const Sources& sources);

struct Brief {
  model::Request request;
  std::vector<fence::Mark> unseen;  ///< A Keep mark on each stretch of the files that was left out.
  std::string cuts;                 ///< What did not fit of the read-only context, for people.
};

/// In about `budget` tokens at most, with secrets masked.
[[nodiscard]] Result<Brief> write_brief(const Services& services, const Plan& plan, const Sources& sources,
                                        ReplyForm form, std::size_t budget, SecretMask& secrets, const Run& run);

}  // namespace stet::edit
