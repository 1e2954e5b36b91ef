#include "frontends/operations/versioned_work.h"

#include <mutex>
#include <utility>
#include <vector>

namespace stet::operations {
namespace {

struct WorkUnderWay {
  std::mutex mutex;
  std::vector<VersionedWork*> all;
};

WorkUnderWay& work_under_way() {
  static WorkUnderWay work;
  return work;
}

}  // namespace

VersionedWork::VersionedWork(std::string text_id, std::optional<std::int64_t> version, const Run& run)
    : text_id_(std::move(text_id)), version_(version), run_(run), given_stop_(run.stop), pass_on_(run.stop, [this] {
        stop_.request_stop();
      }) {
  run_.stop = stop_.get_token();
  if (!version_) return;
  const std::lock_guard lock(work_under_way().mutex);
  for (VersionedWork* other : work_under_way().all) {
    if (other->text_id_ != text_id_ || other->version_ == version_) continue;
    (other->version_ < version_ ? other : this)->stop_.request_stop();
  }
  work_under_way().all.push_back(this);
}

VersionedWork::~VersionedWork() {
  const std::lock_guard lock(work_under_way().mutex);
  std::erase(work_under_way().all, this);
}

}  // namespace stet::operations
