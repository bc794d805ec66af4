#include "harness/search/coverage/patch_map.h"

#include <algorithm>
#include <filesystem>
#include <map>
#include <set>

#include "harness/drivers/symbols/source_file.h"
#include "harness/support/files.h"
#include "harness/support/line_diff.h"
#include "harness/support/strings.h"

namespace pmusim::coverage {
namespace {

namespace fs = std::filesystem;

// Lines of the patched file that replace others. A pure deletion has none.
struct Hunk {
  int first;
  int count;
  bool replaces_code;  // and not only comments and blank lines
};

std::vector<Hunk> hunks_between(const std::string& before, const std::string& after) {
  std::vector<Hunk> hunks;
  const symbols::SourceFile original(before);
  for (const LineChange& change :
       diff_lines(lines_without_spaces(before), lines_without_spaces(after))) {
    Hunk& hunk = hunks.emplace_back(Hunk{change.new_first + 1, change.new_count, false});
    for (int line = 1; line <= change.old_count; ++line) {
      hunk.replaces_code = hunk.replaces_code || !original.code(change.old_first + line).empty();
    }
  }
  return hunks;
}

// How each file under `patched` differs from its namesake under `unpatched`, white space aside.
// Files that do not differ are left out.
std::map<std::string, std::vector<Hunk>> find_hunks(const fs::path& unpatched,
                                                    const fs::path& patched) {
  std::map<std::string, std::vector<Hunk>> hunks;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(patched)) {
    if (!entry.is_regular_file()) {
      continue;
    }
    const fs::path name = entry.path().lexically_relative(patched);
    const std::string before = fs::exists(unpatched / name) ? read_file(unpatched / name) : "";
    const std::string after = read_file(entry.path());
    if (before == after) {
      continue;
    }
    if (std::vector<Hunk> found = hunks_between(before, after); !found.empty()) {
      hunks[name] = std::move(found);
    }
  }
  return hunks;
}

class PatchMapper {
 public:
  explicit PatchMapper(const LineMap& lines) : lines_(lines) {}

  void add_file(const std::string& path, const symbols::SourceFile& source,
                const std::vector<Hunk>& hunks) {
    static const CodeFile no_code;
    const auto found = lines_.find(path);
    const Edited edited{path, source, found == lines_.end() ? no_code : found->second};
    for (const Hunk& hunk : hunks) {
      bool has_code = false;
      for (int line = hunk.first; line < hunk.first + hunk.count; ++line) {
        has_code = add_line(edited, line, false) || has_code;
      }
      // A statement that gives way to `{}` or to a comment is as good as deleted.
      if (hunk.replaces_code && !has_code) {
        add_line(edited, stand_in_for_deletion(edited, hunk.first), true);
      }
    }
  }

  PatchMap map{.is_patched = true};

 private:
  struct Edited {
    const std::string& path;
    const symbols::SourceFile& source;
    const CodeFile& code;
  };

  static std::vector<Block> blocks_of(const CodeFile& file, int line) {
    if (file.source == nullptr || file.source->code(line).empty()) {
      return {};
    }
    const std::vector<Block> own = file.blocks_in({line, line});
    return own.empty() ? file.blocks_in(file.source->statement_at(line)) : own;
  }

  // The next line with code, unless a block ends first; then the last one before.
  static int stand_in_for_deletion(const Edited& edited, int next) {
    const CodeFunction* function = edited.code.function_at(next);
    if (function == nullptr || next == function->lines.first) {
      return next;
    }
    for (int line = next;
         line <= function->lines.last && !edited.source.code(line).starts_with('}'); ++line) {
      if (!blocks_of(edited.code, line).empty()) {
        return line;
      }
    }
    for (int line = next - 1; line >= function->lines.first; --line) {
      if (!blocks_of(edited.code, line).empty()) {
        return line;
      }
    }
    return next;
  }

  std::vector<Block> uses_of_macro(std::string_view name) {
    std::set<Block> blocks;
    for (const auto& [path, file] : lines_) {
      for (const auto& [first, function] : file.functions) {
        for (int line = first; line <= function.lines.last; ++line) {
          if (file.source->has_word(line, name)) {
            const std::vector<Block> more = blocks_of(file, line);
            blocks.insert(more.begin(), more.end());
            add_function(file, function);
          }
        }
      }
    }
    return {blocks.begin(), blocks.end()};
  }

  void add_function(const CodeFile& file, const CodeFunction& function) {
    if (functions_.insert(&function).second) {
      map.functions.push_back({function.name, file.blocks_in(function.lines)});
    }
  }

  // True if it has code.
  bool add_line(const Edited& edited, int line, bool is_deletion) {
    ChangedLine changed{edited.path, line, is_deletion};
    changed.text = trimmed(edited.source.text(line));
    if (changed.text.empty() && !is_deletion) {
      return false;
    }
    const CodeFunction* function = edited.code.function_at(line);
    if (const std::string_view macro = edited.source.macro_defined_at(line); !macro.empty()) {
      changed.blocks = uses_of_macro(macro);
    } else if (function != nullptr) {
      changed.function = function->name;
      changed.blocks = blocks_of(edited.code, line);
      add_function(edited.code, *function);
    }
    const bool has_code = !changed.blocks.empty();
    const auto is_same = [&](const ChangedLine& other) {
      return other.line == line && other.file == edited.path;
    };
    if (const auto known = std::ranges::find_if(map.lines, is_same); known == map.lines.end()) {
      map.lines.push_back(std::move(changed));
    } else if (!is_deletion) {
      *known = std::move(changed);
    }
    return has_code;
  }

  const LineMap& lines_;
  std::set<const CodeFunction*> functions_;
};

}  // namespace

PatchMap map_patches(const DriverFiles& files, const LineMap& lines) {
  if (files.unpatched.empty()) {
    return {};
  }
  PatchMapper mapper(lines);
  for (const auto& [path, hunks] : find_hunks(files.unpatched, files.sources)) {
    // The sources also hold headers of pmusim's own.
    if (std::filesystem::exists(files.unpatched / path) ||
        std::ranges::count(files.diffed, path) != 0) {
      mapper.add_file(path, symbols::SourceFile(read_file(files.sources / path)), hunks);
    }
  }
  for (const std::string& path : files.diffed) {
    if (!std::filesystem::exists(files.sources / path)) {
      mapper.map.files_left_out.push_back(path);
    }
  }
  std::ranges::sort(mapper.map.lines, {}, [](const ChangedLine& changed) {
    return std::tie(changed.file, changed.line);
  });
  return std::move(mapper.map);
}

}  // namespace pmusim::coverage
