#include "harness/kernels/changes/includers.h"

#include <filesystem>
#include <set>

#include "harness/kernels/sources/selection.h"
#include "harness/kernels/text.h"

namespace pmusim::kernels {
namespace {

constexpr std::size_t kMostSources = 4;
constexpr int kMostLevels = 4;

bool includes(const std::string& includer, std::string_view text, const std::string& path) {
  const std::string_view name = base_name(path);
  for (std::size_t at = text.find(name); at != text.npos; at = text.find(name, at + 1)) {
    const std::size_t start = text.rfind('\n', at) + 1;
    const std::string_view line = text.substr(start, at + name.size() - start);
    const std::size_t quote = line.find_first_of("\"<");
    if (!line.starts_with('#') || !contains(line, "include") || quote == line.npos) {
      continue;
    }
    const std::string written(line.substr(quote + 1));
    const std::filesystem::path beside = std::filesystem::path(includer).parent_path() / written;
    const bool is_on_a_path =
        path.ends_with('/' + written) &&
        (line[quote] == '<' || includer.starts_with(path.substr(0, path.size() - written.size())));
    if (is_on_a_path || beside.lexically_normal() == path) {
      return true;
    }
  }
  return false;
}

std::size_t shared_start(std::string_view one, std::string_view other) {
  return std::ranges::mismatch(one, other).in1 - one.begin();
}

}  // namespace

std::vector<std::string> sources_that_read(const std::string& path, const Snapshot& tree) {
  std::vector<std::string> sources;
  std::set<std::string> seen = {path};
  std::vector<std::string> level = {path};
  for (int depth = 0; depth < kMostLevels && sources.empty() && !level.empty(); ++depth) {
    std::vector<std::string> next;
    for (const auto& [includer, file] : tree.files()) {
      if (!is_c_or_header(includer) || !is_kernel_code(includer) || seen.contains(includer)) {
        continue;
      }
      const std::string text = tree.read(includer);
      if (std::ranges::any_of(level, [&, &name = includer](const std::string& header) {
            return includes(name, text, header);
          })) {
        (includer.ends_with(".c") ? sources : next).push_back(includer);
      }
    }
    seen.insert(next.begin(), next.end());
    level = path.ends_with(".c") ? std::vector<std::string>() : std::move(next);
  }
  // A file that the same patch changes is the likeliest to use what is new in a header.
  std::ranges::stable_sort(sources, std::greater<>(), [&](const std::string& source) {
    return std::pair(tree.files().at(source).changed_text.has_value(), shared_start(source, path));
  });
  sources.resize(std::min(sources.size(), kMostSources));
  if (path.ends_with(".c")) {
    sources.insert(sources.begin(), path);
  }
  return sources;
}

}  // namespace pmusim::kernels
