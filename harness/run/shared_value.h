#pragma once

#include <sys/mman.h>

#include <new>

namespace pmusim {

// A value that stays common to the processes that are forked after it is made.
template <typename Value>
class Shared {
 public:
  Shared()
      : memory_(mmap(nullptr, sizeof(Value), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1,
                     0)) {
    if (memory_ == MAP_FAILED) {
      throw std::bad_alloc();
    }
    new (memory_) Value();
  }
  ~Shared() { munmap(memory_, sizeof(Value)); }
  Shared(const Shared&) = delete;
  Shared& operator=(const Shared&) = delete;

  Value* operator->() const { return static_cast<Value*>(memory_); }
  Value& operator*() const { return *operator->(); }

 private:
  void* memory_;
};

}  // namespace pmusim
