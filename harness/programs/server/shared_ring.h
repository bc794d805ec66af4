#pragma once

#include <cstdint>
#include <vector>

#include "harness/machine/driver.h"
#include "harness/machine/events/event_table.h"

namespace pmusim::capi {

// The program's view of an event's mapped pages: a copy, in memory that the two processes share.
// The machine runs only during a call, so copying before and after each keeps them the same.
class SharedRing {
 public:
  // `descriptor` is of the shared memory. Throws Failure.
  SharedRing(Driver& driver, const RingBuffer& ring, int descriptor);
  ~SharedRing();
  SharedRing(const SharedRing&) = delete;
  SharedRing& operator=(const SharedRing&) = delete;

  bool is_of(const RingBuffer& ring) const { return ring.user_page == user_page_; }
  void take_tail();
  void publish();

 private:
  perf_event_mmap_page& page() const { return *static_cast<perf_event_mmap_page*>(memory_); }
  void copy_records(std::uint64_t head);

  Driver& driver_;
  Address user_page_;
  std::vector<Address> data_pages_;
  std::size_t size_bytes_;
  void* memory_ = nullptr;
  std::uint64_t copied_ = 0;
};

}  // namespace pmusim::capi
