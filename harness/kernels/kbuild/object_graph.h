#pragma once

#include <cstddef>
#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

namespace pmusim::kernels {

// What each section of an object file refers to. With a section for each function and variable,
// that tells what a function needs.
struct ObjectGraph {
  struct Section {
    std::string name;
    bool is_writable = false;
    std::vector<std::string> symbols;     // that lie in it
    std::set<std::size_t> used_sections;  // through local symbols
    std::set<std::string> used_names;     // global ones, defined here or not
  };

  struct Definition {
    std::size_t section = 0;
    bool is_weak = false;
  };

  explicit ObjectGraph(const std::filesystem::path& object);  // throws BuildError

  std::map<std::size_t, Section> sections;        // those that are loaded, by their index
  std::map<std::string, Definition> definitions;  // of global names
};

}  // namespace pmusim::kernels
