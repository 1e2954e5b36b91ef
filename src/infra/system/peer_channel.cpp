#include "infra/system/peer_channel.h"

#include <fcntl.h>
#include <poll.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>

#include "infra/system/files.h"

namespace stet {

PeerChannel::PeerChannel(int input, int output) : input_(input), output_(fcntl(output, F_DUPFD_CLOEXEC, 3)) {
  if (output == STDOUT_FILENO) dup2(STDERR_FILENO, STDOUT_FILENO);
  if (!wake_) closed_.request_stop();
  std::signal(SIGPIPE, SIG_IGN);
}

Result<std::string_view> PeerChannel::receive() {
  while (!closed_.stop_requested() && wait_for(input_, POLLIN)) {
    const auto size = read(input_, received_.data(), received_.size());
    if (size >= 0) return std::string_view(received_.data(), static_cast<std::size_t>(size));
    if (errno == ECONNRESET) break;
    if (errno != EINTR && errno != EAGAIN) return system_failure("read", "standard input", errno);
  }
  return std::string_view();
}

void PeerChannel::send(std::string_view bytes) {
  const std::scoped_lock lock(output_mutex_);
  while (!bytes.empty()) {
    const auto written = write(output_.get(), bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(static_cast<std::size_t>(written));
    } else if (errno != EINTR && (errno != EAGAIN || !wait_for(output_.get(), POLLOUT))) {
      close();
      return;
    }
  }
}

void PeerChannel::close() {
  if (closed_.request_stop()) wake_.ring();
}

bool PeerChannel::wait_for(int descriptor, short event) const {
  std::array<pollfd, 2> watched{{{descriptor, event, 0}, {wake_.descriptor(), POLLIN, 0}}};
  while (poll(watched.data(), watched.size(), -1) < 0 && errno == EINTR) {
  }
  return !closed_.stop_requested();
}

}  // namespace stet
