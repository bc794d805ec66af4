#pragma once

#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

// The errors that users see, and the places in their files that those name.
namespace pmusim {

// Where something stands in a user's file. Lines and columns count from 1; 0 is unknown.
struct Place {
  std::string file;
  int line = 0;
  int column = 0;
};

// "file:line:column", without the parts that are unknown.
std::string to_string(const Place& place);

// A bad scenario, option or patch. what() is "file:line:column: cause".
class InputError : public std::runtime_error {
 public:
  InputError(const Place& place, const std::string& cause);
  explicit InputError(const std::string& cause) : InputError({}, cause) {}

  const Place& place() const { return place_; }
  const std::string& cause() const { return cause_; }

 private:
  Place place_;
  std::string cause_;
};

// A patch that does not apply. A bisection skips such a commit, so it is told apart.
class PatchError : public InputError {
 public:
  using InputError::InputError;
};

// The driver cannot be had or does not build. what() includes the tool's own message.
class BuildError : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

// "unknown WHAT 'WORD'; did you mean 'NEAREST'?", or with the valid words if none is near.
std::string unknown_word(std::string_view what, std::string_view word,
                         const std::vector<std::string>& valid);

}  // namespace pmusim
