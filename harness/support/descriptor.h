#pragma once

#include <unistd.h>

#include <string>
#include <string_view>

namespace pmusim {

// Owns a file descriptor. Calls that fail leave the reason in errno.
class Descriptor {
 public:
  explicit Descriptor(int number = -1) : number_(number) {}
  ~Descriptor() { reset(); }
  Descriptor(const Descriptor&) = delete;
  Descriptor& operator=(const Descriptor&) = delete;

  int number() const { return number_; }
  bool is_open() const { return number_ >= 0; }
  void reset(int number = -1);

  // Appends what one read gives. Returns its size, 0 at the end, or -1.
  ssize_t read_some(std::string& text) const;
  bool write_all(std::string_view text) const;

 private:
  int number_;
};

// What errno stands for now, such as "Permission denied".
std::string last_system_error();

}  // namespace pmusim
