#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "harness/machine/driver.h"
#include "harness/machine/setup.h"

namespace pmusim {

// The scenarios that the lists under `explore` stand for: one for each combination of their values.
class Variants {
 public:
  static constexpr std::size_t kMost = 10'000;

  // Throws InputError for a name or a value that does not exist.
  Variants(Node document, const Scenario& scenario, Driver& driver);

  std::size_t size() const { return size_; }
  std::string label(std::size_t variant) const;  // "pmi-skid=40, masks=one"; empty if it is alone
  Node document(std::size_t variant) const;      // without `explore`, `schedule` and `cases`
  std::unique_ptr<Setup> setup(std::size_t variant) const;

 private:
  struct Axis {
    std::string key;
    Alternatives alternatives;
  };

  void add_axis(std::string key, Alternatives alternatives);
  const Text& value_of(std::size_t variant, std::size_t axis) const;

  Node document_;
  std::filesystem::path file_;
  std::vector<Axis> axes_;
  std::size_t size_ = 1;
};

}  // namespace pmusim
