#include "harness/kernels/patches/diff.h"

#include <fmt/format.h>

#include <filesystem>
#include <utility>

#include "harness/kernels/patches/context_diff.h"
#include "harness/kernels/patches/diff_paths.h"
#include "harness/kernels/text.h"
#include "harness/support/error.h"

namespace pmusim::kernels {
namespace {

// COUNT of "-START,COUNT" or "+START,COUNT"; 1 if it is left out, and negative if it is malformed.
int range_length(std::string_view range, char sign) {
  const std::vector<std::string_view> parts = split(range.substr(1), ',');
  if (!range.starts_with(sign) || parts.size() > 2 || as_number<int>(parts[0]).value_or(-1) < 0) {
    return -1;
  }
  return parts.size() == 1 ? 1 : as_number<int>(parts[1]).value_or(-1);
}

class DiffParser {
 public:
  DiffParser(const Excerpt& text, std::optional<unsigned> strip)
      : text_(text), lines_(lines_of(text.text)), strip_(strip) {}

  ParsedDiff run() {
    while (next_ < lines_.size()) {
      if (peek().starts_with("diff --git ") || at_file_names() || at_context_names()) {
        parsed_.changes.push_back(read_change());
      } else {
        skip_prose();
      }
    }
    return std::move(parsed_);
  }

 private:
  std::string_view peek(std::size_t ahead = 0) const {
    return next_ + ahead < lines_.size() ? lines_[next_ + ahead] : "";
  }

  [[noreturn]] void fail(const std::string& cause) const {
    const std::size_t line = std::min(next_, lines_.size() - 1);
    throw InputError(
        text_.place_of(line),
        text_.is_decoded ? fmt::format("at {}: {}", in_quotes(lines_[line]), cause) : cause);
  }

  bool at_file_names() const { return peek().starts_with("--- ") && peek(1).starts_with("+++ "); }

  bool at_context_names() const {
    return peek().starts_with("*** ") && peek(1).starts_with("--- ") &&
           peek(2).starts_with(kContextHunkMark);
  }

  void skip_prose() {
    const std::string_view line = peek();
    if (line.starts_with("@@ -")) {
      fail("this hunk belongs to no file; are the line counts of the one before it wrong?");
    }
    if (line.starts_with("diff --cc ") || line.starts_with("diff --combined ")) {
      fail("a merge's own changes cannot be applied; give `git diff BASE HEAD` instead");
    }
    if (line.starts_with("Only in ") && contains(line, ": ")) {
      parsed_.notes.push_back(fmt::format("{}: left out a file that only `diff -N` would show: {}",
                                          to_string(text_.place_of(next_)), printable(line)));
    }
    ++next_;
  }

  std::string checked_path(std::string_view path) const {
    if (path.empty() || path.starts_with('/') || is_among("..", split(path, '/'))) {
      fail(fmt::format("the path '{}' does not lie in the kernel tree", path));
    }
    return std::filesystem::path(path).lexically_normal();
  }

  // Empty for a file that is absent on that side.
  static std::string_view name_in(std::string_view field, bool has_no_lines) {
    std::size_t end = std::min(field.find('\t'), field.size());
    if (end == field.size()) {  // a terminal turns the tab before the date into spaces
      end = std::min({field.find("  "), field.find(" 20"), field.find(" 19"), end});
    }
    std::string_view path = trimmed(field.substr(0, end));
    if (path.size() > 1 && path.starts_with('"') && path.ends_with('"')) {
      path = path.substr(1, path.size() - 2);
    }
    // `diff -N` dates an absent file to the epoch, in local time.
    const std::string_view date = field.substr(end);
    const bool is_absent = has_no_lines && (contains(date, "1970") || contains(date, "1969"));
    return path == "/dev/null" || is_absent ? "" : path;
  }

  void set_paths(FileChange& change, std::string_view old_name, std::string_view new_name) const {
    if (old_name.empty() && new_name.empty()) {
      fail("this change names no file");
    }
    const TreePath path = path_meant_by(old_name, new_name, strip_);
    change.old_path = old_name.empty() ? "" : checked_path(path.path);
    change.new_path = new_name.empty() ? "" : checked_path(path.path);
    change.doubtful_prefix = path.doubtful_prefix;
  }

  // Nothing marks where the first name ends, but unless the file moves they end alike.
  void read_git_names(FileChange& change) {
    const std::string_view names = peek().substr(std::string_view("diff --git ").size());
    std::size_t gap = names.rfind(' ');
    for (std::size_t at = gap; at != std::string_view::npos && at > 0;
         at = names.rfind(' ', at - 1)) {
      gap = base_name(names.substr(0, at)) == base_name(names.substr(at + 1)) ? at : gap;
    }
    set_paths(change, name_in(names.substr(0, gap), false), name_in(names.substr(gap + 1), false));
    ++next_;
  }

  // False at the first line that is not one of git's extended headers.
  bool read_git_header(FileChange& change) {
    const std::string_view line = peek();
    if (line.starts_with("rename from ") || line.starts_with("copy from ")) {
      change.old_path = checked_path(name_in(line.substr(line.find(" from ") + 6), false));
      change.is_copy = line.starts_with("copy");
    } else if (line.starts_with("rename to ") || line.starts_with("copy to ")) {
      change.new_path = checked_path(name_in(line.substr(line.find(" to ") + 4), false));
      change.doubtful_prefix.clear();
    } else if (line.starts_with("new file mode ")) {
      change.old_path.clear();
      change.is_executable = line.ends_with("755");
    } else if (line.starts_with("new mode ")) {
      change.is_executable = line.ends_with("755");
    } else if (line.starts_with("deleted file mode ")) {
      change.new_path.clear();
    } else if (line.starts_with("Binary files ") || line == "GIT binary patch") {
      change.is_binary = true;
    } else if (!line.starts_with("index ") && !line.starts_with("old mode ") &&
               !contains(line, "similarity index ")) {
      return false;
    }
    ++next_;
    return true;
  }

  FileChange read_change() {
    const Place place = text_.place_of(next_);
    FileChange change{.file = place.file, .line = place.line};
    if (peek().starts_with("diff --git ")) {
      read_git_names(change);
      while (read_git_header(change)) {
      }
    }
    if (at_file_names() || at_context_names()) {
      read_names_and_hunks(change);
    } else if (change.old_path == change.new_path && !change.is_executable && !change.is_binary) {
      fail("expected the lines '--- a/FILE' and '+++ b/FILE'");
    }
    if (change.path().empty()) {
      fail("this change names no file");
    }
    return change;
  }

  void read_names_and_hunks(FileChange& change) {
    const bool is_context = at_context_names();
    const std::size_t names = next_;
    next_ += 2;
    do {
      if (!is_context) {
        read_hunk(change.hunks);
      } else if (!read_context_hunk(lines_, next_, change.hunks)) {
        fail("this line does not fit the line numbers of its hunk");
      }
    } while (peek().starts_with(is_context ? kContextHunkMark : "@@"));
    if (change.old_path == change.new_path) {  // else git's headers have said it all
      const std::string_view header = lines_of(change.hunks).front();
      const std::size_t end = std::exchange(next_, names);
      set_paths(change, name_in(peek().substr(4), header.starts_with("@@ -0,0 ")),
                name_in(peek(1).substr(4), contains(header, " +0,0 ")));
      next_ = end;
    }
  }

  void read_hunk(std::string& hunks) {
    const std::vector<std::string_view> words = words_of(peek());
    const bool has_frame = words.size() >= 4 && words[0] == "@@" && words[3] == "@@";
    int old_lines = has_frame ? range_length(words[1], '-') : -1;
    int new_lines = has_frame ? range_length(words[2], '+') : -1;
    if (old_lines < 0 || new_lines < 0) {
      fail("expected a hunk header such as '@@ -10,7 +10,8 @@'");
    }
    hunks.append(lines_[next_++]).append("\n");
    while (old_lines > 0 || new_lines > 0 || peek().starts_with('\\')) {
      if (next_ == lines_.size()) {
        fail("the patch ends in the middle of a hunk");
      }
      // Editors trim blank context, and drop a space before a tab.
      const std::string line =
          fmt::format("{}{}", peek().empty() || peek().starts_with('\t') ? " " : "", peek());
      old_lines -= line[0] == ' ' || line[0] == '-' ? 1 : 0;
      new_lines -= line[0] == ' ' || line[0] == '+' ? 1 : 0;
      if (old_lines < 0 || new_lines < 0 || !contains(" +-\\", line.substr(0, 1))) {
        fail("this line does not fit the line counts of its hunk");
      }
      hunks.append(line).append("\n");
      ++next_;
    }
    // Dropping these would test something else than what the user wrote.
    if (peek().starts_with('+') || (peek().starts_with('-') && !peek().starts_with("--"))) {
      fail("this line lies beyond the line counts of its hunk");
    }
  }

  const Excerpt& text_;
  std::vector<std::string_view> lines_;
  std::optional<unsigned> strip_;
  ParsedDiff parsed_;
  std::size_t next_ = 0;
};

}  // namespace

ParsedDiff parse_diff(const Excerpt& text, std::optional<unsigned> strip) {
  return DiffParser(text, strip).run();
}

}  // namespace pmusim::kernels
