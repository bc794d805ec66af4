#include "harness/programs/server/shared_ring.h"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cstddef>

#include "harness/programs/protocol/message.h"
#include "harness/records/excess.h"

namespace pmusim::capi {

SharedRing::SharedRing(Driver& driver, const RingBuffer& ring, int descriptor)
    : driver_(driver),
      user_page_(ring.user_page),
      data_pages_(*ring.pages),
      size_bytes_(kPageBytes + ring.size_bytes) {
  // It may hold an earlier ring of the event.
  memory_ = ftruncate(descriptor, 0) != 0 || ftruncate(descriptor, size_bytes_) != 0
                ? MAP_FAILED
                : mmap(nullptr, size_bytes_, PROT_READ | PROT_WRITE, MAP_SHARED, descriptor, 0);
  if (memory_ == MAP_FAILED) {
    throw Failure::of_system("cannot share the ring");
  }
}

SharedRing::~SharedRing() {
  munmap(memory_, size_bytes_);
}

void SharedRing::take_tail() {
  const std::uint64_t tail = std::atomic_ref(page().data_tail).load();
  driver_.write(user_page_ + offsetof(perf_event_mmap_page, data_tail), &tail, sizeof tail);
}

void SharedRing::copy_records(std::uint64_t head) {
  const std::uint64_t data_bytes = size_bytes_ - kPageBytes;
  char* const data = static_cast<char*>(memory_) + kPageBytes;
  for (std::uint64_t at = std::max(copied_, excess(head, data_bytes)); at < head;) {
    const std::uint64_t offset = at % data_bytes;
    const std::uint64_t size = std::min(head - at, kPageBytes - offset % kPageBytes);
    driver_.read(data_pages_[offset / kPageBytes] + offset % kPageBytes, data + offset, size);
    at += size;
  }
  copied_ = head;
}

// Another thread of the program may be reading, so the records go before the head that covers
// them, and the tail is left alone.
void SharedRing::publish() {
  constexpr std::size_t kWordBytes = sizeof(std::uint64_t);
  std::array<std::uint64_t, sizeof(perf_event_mmap_page) / kWordBytes> words{};
  if (!driver_.read(user_page_, words.data(), sizeof words)) {
    return;
  }
  copy_records(words[offsetof(perf_event_mmap_page, data_head) / kWordBytes]);
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (index != offsetof(perf_event_mmap_page, data_tail) / kWordBytes) {
      std::atomic_ref(static_cast<std::uint64_t*>(memory_)[index])
          .store(words[index], std::memory_order_release);
    }
  }
}

}  // namespace pmusim::capi
