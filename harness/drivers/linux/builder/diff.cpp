#include "harness/drivers/linux/builder/diff.h"

#include <fmt/format.h>

#include <charconv>
#include <filesystem>

#include "harness/drivers/linux/builder/text.h"
#include "harness/support/error.h"

namespace pmusim::linux_builder {
namespace {

// COUNT of "-START,COUNT" or "+START,COUNT"; 1 if it is left out.
std::optional<int> range_length(std::string_view range, char sign) {
  if (!range.starts_with(sign)) {
    return std::nullopt;
  }
  const char* const end = range.data() + range.size();
  int start = 0;
  int length = 1;
  auto parsed = std::from_chars(range.data() + 1, end, start);
  if (parsed.ec == std::errc() && parsed.ptr != end && *parsed.ptr == ',') {
    parsed = std::from_chars(parsed.ptr + 1, end, length);
  }
  const bool is_valid = parsed.ec == std::errc() && parsed.ptr == end && start >= 0 && length >= 0;
  return is_valid ? std::optional(length) : std::nullopt;
}

class DiffParser {
 public:
  DiffParser(std::string_view text, const std::string& name) : name_(name), lines_(lines_of(text)) {
    if (!lines_.empty() && lines_.front().ends_with('\r')) {  // saved by a mail program
      for (std::string_view& line : lines_) {
        line.remove_suffix(line.ends_with('\r') ? 1 : 0);
      }
    }
  }

  std::vector<FileChange> run() {
    std::vector<FileChange> changes;
    while (next_ < lines_.size()) {
      if (peek().starts_with("diff --git ") || at_file_names()) {
        changes.push_back(read_change());
      } else {
        skip_prose();
      }
    }
    return changes;
  }

 private:
  std::string_view peek(std::size_t ahead = 0) const {
    return next_ + ahead < lines_.size() ? lines_[next_ + ahead] : "";
  }

  [[noreturn]] void fail(const std::string& cause) const {
    throw InputError({name_, static_cast<int>(std::min(next_ + 1, lines_.size()))}, cause);
  }

  bool at_file_names() const { return peek().starts_with("--- ") && peek(1).starts_with("+++ "); }

  void skip_prose() {
    const std::string_view line = peek();
    if (line.starts_with("@@ -")) {
      fail("this hunk belongs to no file; are the line counts of the one before it wrong?");
    }
    if (line.starts_with("Content-Transfer-Encoding:") &&
        (contains(line, "quoted-printable") || contains(line, "base64"))) {
      fail("this mail is encoded; decode it with `git mailinfo`, or `git am` it and use DIR@REV");
    }
    ++next_;
  }

  std::string checked_path(std::string_view path) const {
    if (path.empty() || path.starts_with('/') || is_among("..", split(path, '/'))) {
      fail(fmt::format("the path '{}' does not lie in the kernel tree", path));
    }
    return std::filesystem::path(path).lexically_normal();
  }

  std::string stripped_path(std::string_view field) const {
    const std::size_t tab = std::min(field.find('\t'), field.size());
    std::string_view path = trimmed(field.substr(0, tab));
    if (path.size() > 1 && path.starts_with('"') && path.ends_with('"')) {
      path = path.substr(1, path.size() - 2);
    }
    // `diff -N` dates an absent file to the epoch, in local time.
    const std::string_view date = trimmed(field.substr(tab));
    const bool is_absent = (date.starts_with("1970-01-01") || date.starts_with("1969-12-31")) &&
                           (peek(1).starts_with("@@ -") ? contains(peek(1), " +0,0 ")
                                                        : peek(2).starts_with("@@ -0,0 "));
    if (path == "/dev/null" || is_absent) {
      return "";
    }
    return checked_path(path.starts_with('/') ? path : path.substr(path.find('/') + 1));
  }

  // False at the first line that is not one of git's extended headers.
  bool read_git_header(FileChange& change) {
    const std::string_view line = peek();
    if (line.starts_with("rename from ") || line.starts_with("copy from ")) {
      change.old_path = checked_path(line.substr(line.find(" from ") + 6));
      change.is_copy = line.starts_with("copy");
    } else if (line.starts_with("rename to ") || line.starts_with("copy to ")) {
      change.new_path = checked_path(line.substr(line.find(" to ") + 4));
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
    FileChange change{.line = static_cast<int>(next_ + 1)};
    const bool is_git = !at_file_names();
    if (is_git) {
      change.old_path = change.new_path = stripped_path(words_of(peek()).back());
      ++next_;
      while (read_git_header(change)) {
      }
    }
    if (at_file_names()) {
      read_file_names(change, is_git);
      do {
        read_hunk(change.hunks);
      } while (peek().starts_with("@@"));
    } else if (change.old_path == change.new_path && !change.is_executable && !change.is_binary) {
      fail("expected the lines '--- a/FILE' and '+++ b/FILE'");
    }
    if (change.path().empty()) {
      fail("this change names no file");
    }
    return change;
  }

  void read_file_names(FileChange& change, bool is_git) {
    change.old_path = stripped_path(peek().substr(4));
    ++next_;
    change.new_path = stripped_path(peek().substr(4));
    ++next_;
    if (!is_git && !change.old_path.empty() && !change.new_path.empty()) {
      // As in `diff -u core.c.orig core.c` or `diff -u core.c core.c.new`: one file is meant.
      const bool is_new_a_variant = change.new_path.starts_with(change.old_path);
      change.old_path = change.new_path = is_new_a_variant ? change.old_path : change.new_path;
    }
  }

  void read_hunk(std::string& hunks) {
    const std::vector<std::string_view> words = words_of(peek());
    const bool has_frame = words.size() >= 4 && words[0] == "@@" && words[3] == "@@";
    int old_lines = has_frame ? range_length(words[1], '-').value_or(-1) : -1;
    int new_lines = has_frame ? range_length(words[2], '+').value_or(-1) : -1;
    if (old_lines < 0 || new_lines < 0) {
      fail("expected a hunk header such as '@@ -10,7 +10,8 @@'");
    }
    hunks.append(lines_[next_++]).append("\n");
    while (old_lines > 0 || new_lines > 0 || peek().starts_with('\\')) {
      if (next_ == lines_.size()) {
        fail("the patch ends in the middle of a hunk");
      }
      const std::string_view line = peek().empty() ? " " : peek();  // editors trim blank context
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

  const std::string& name_;
  std::vector<std::string_view> lines_;
  std::size_t next_ = 0;
};

}  // namespace

std::vector<FileChange> parse_diff(std::string_view text, const std::string& name) {
  return DiffParser(text, name).run();
}

}  // namespace pmusim::linux_builder
