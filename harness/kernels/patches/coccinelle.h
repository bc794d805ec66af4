#pragma once

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "harness/kernels/patches/patch.h"
#include "harness/kernels/sources/snapshot.h"

// Applies Coccinelle rules, in a sandbox. spatch takes seconds, so its results are cached.
namespace pmusim::kernels {

struct RuleResult {
  std::map<std::string, std::string> changed;  // the new text of each file that it changes
  std::set<std::string> matched;               // the titles of the parts that edited something
};

class Coccinelle {
 public:
  // Rules are tried on `driver_files` and the perf headers.
  Coccinelle(std::vector<std::string> driver_files, std::filesystem::path cache, unsigned jobs);

  // Throws InputError if spatch refuses the rule, and PatchError if it fails in a file.
  RuleResult result_of(const Patch& rule, const Snapshot& tree) const;

  // Also throws PatchError if the rule changes nothing.
  void apply(const Patch& rule, Snapshot& tree, const Progress& progress) const;

 private:
  std::vector<std::string> driver_files_;
  std::filesystem::path cache_;
  unsigned jobs_;
};

}  // namespace pmusim::kernels
