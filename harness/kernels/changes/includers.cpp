#include "harness/kernels/changes/includers.h"

#include <filesystem>
#include <set>
#include <utility>

#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"

namespace pmusim::kernels {
namespace {

constexpr std::size_t kMostSources = 4;
constexpr int kMostLevels = 4;

std::size_t shared_start(std::string_view one, std::string_view other) {
  return std::ranges::mismatch(one, other).in1 - one.begin();
}

}  // namespace

bool Includers::Include::may_mean(const std::string& path) const {
  const std::filesystem::path beside = std::filesystem::path(includer).parent_path() / written;
  const bool is_on_a_path =
      path.ends_with('/' + written) &&
      (has_angle_brackets || includer.starts_with(path.substr(0, path.size() - written.size())));
  return is_on_a_path || beside.lexically_normal() == path;
}

Includers::Includers(const Snapshot& tree) : tree_(tree) {
  for (const auto& [path, file] : tree.files()) {
    const std::string text = is_c_or_header(path) && is_kernel_code(path) ? tree.read(path) : "";
    for (const std::string_view line : lines_of(text)) {
      const std::size_t quote = line.starts_with('#') ? line.find_first_of("\"<") : line.npos;
      if (quote != line.npos && contains(line.substr(0, quote), "include")) {
        const std::string_view rest = line.substr(quote + 1);
        const std::string_view written = rest.substr(0, rest.find_first_of("\">"));
        includes_.emplace(base_name(written),
                          Include{path, std::string(written), line[quote] == '<'});
      }
    }
  }
}

std::vector<std::string> Includers::sources_that_read(const std::string& path) const {
  std::vector<std::string> sources;
  std::set<std::string> seen = {path};
  std::vector<std::string> level = {path};
  const int levels = path.ends_with(".c") ? 1 : kMostLevels;
  for (int depth = 0; depth < levels && sources.empty(); ++depth) {
    for (const std::string& header : std::exchange(level, {})) {
      const auto [first, end] = includes_.equal_range(std::string(base_name(header)));
      for (auto entry = first; entry != end; ++entry) {
        const Include& include = entry->second;
        if (include.may_mean(header) && seen.insert(include.includer).second) {
          (include.includer.ends_with(".c") ? sources : level).push_back(include.includer);
        }
      }
    }
  }
  std::ranges::sort(sources);
  // A file that the same patch changes is the likeliest to use what is new in a header.
  std::ranges::stable_sort(sources, std::greater<>(), [&](const std::string& source) {
    return std::pair(tree_.files().at(source).changed_text.has_value(), shared_start(source, path));
  });
  sources.resize(std::min(sources.size(), kMostSources));
  if (path.ends_with(".c")) {
    sources.insert(sources.begin(), path);
  }
  return sources;
}

}  // namespace pmusim::kernels
