#include "harness/support/descriptor.h"

#include <array>
#include <cerrno>
#include <system_error>

namespace pmusim {

void Descriptor::reset(int number) {
  if (is_open()) {
    close(number_);
  }
  number_ = number;
}

ssize_t Descriptor::read_some(std::string& text) const {
  std::array<char, 1U << 16> buffer;
  const ssize_t size = TEMP_FAILURE_RETRY(read(number_, buffer.data(), buffer.size()));
  if (size > 0) {
    text.append(buffer.data(), size);
  }
  return size;
}

bool Descriptor::write_all(std::string_view text) const {
  while (!text.empty()) {
    const ssize_t size = TEMP_FAILURE_RETRY(write(number_, text.data(), text.size()));
    if (size < 0) {
      return false;
    }
    text.remove_prefix(size);
  }
  return true;
}

std::string last_system_error() {
  return std::generic_category().message(errno);
}

}  // namespace pmusim
