#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace pmusim::coverage {

// Lines of the patched file, none if it is a pure deletion, that stand in place of others.
struct Hunk {
  int first;
  int count;
  bool replaces_code;  // and not only comments and blank lines
};

// How each file under `patched` differs from its namesake under `unpatched`, white space aside.
// Files that do not differ are left out.
std::map<std::string, std::vector<Hunk>> find_hunks(const std::filesystem::path& unpatched,
                                                    const std::filesystem::path& patched);

}  // namespace pmusim::coverage
