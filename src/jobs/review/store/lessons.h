// The reasons that people gave for rejecting findings.
#pragma once
#include <string>
#include <string_view>
#include <vector>

#include "jobs/review/input/change.h"
#include "jobs/review/store/archive.h"

namespace stet::review {

struct Lesson {
  std::string id;  ///< Of the finding.
  std::string file;
  std::string finding;  ///< Its description.
  std::string why;
};
BOOST_DESCRIBE_STRUCT(Lesson, (), (id, file, finding, why))

/// This project's, newest first.
[[nodiscard]] Result<std::vector<Lesson>> lessons(const Services& services);
/// The finding stays rejected. The start of an id will do, if only one fits.
[[nodiscard]] Result<Lesson> forget_lesson(const Services& services, std::string_view id);

/// Fails (Usage) on a reason that is too long to send with every review.
[[nodiscard]] Result<Judgement> judgement_of(const Finding& finding, Verdict verdict, std::string_view why);
/// Those about a changed file, and then those about a name or a path that the change has.
[[nodiscard]] std::vector<Lesson> lessons_for(const Change& change, const std::vector<Judgement>& judgements);

}  // namespace stet::review
