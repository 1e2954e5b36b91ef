#include "infra/system/descriptor.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <tuple>

namespace stet {

bool Descriptor::close() { return number_ < 0 || ::close(std::exchange(number_, -1)) == 0; }

WakeUp::WakeUp() {
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) return;
  reader_ = Descriptor(ends[0]);
  writer_ = Descriptor(ends[1]);
}

void WakeUp::ring() const { std::ignore = write(writer_.get(), "", 1); }

bool has_input(int descriptor, std::chrono::milliseconds wait) {
  pollfd watched{descriptor, POLLIN, 0};
  return poll(&watched, 1, static_cast<int>(wait.count())) > 0;
}

void keep_from_children(int descriptor) { fcntl(descriptor, F_SETFD, FD_CLOEXEC); }

}  // namespace stet
