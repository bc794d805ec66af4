#include "harness/kernels/patches/commits.h"

#include <fmt/format.h>

#include <ctime>
#include <map>

#include "harness/kernels/sources/unpack.h"
#include "harness/kernels/text.h"
#include "harness/kernels/tools.h"

namespace pmusim::kernels {
namespace fs = std::filesystem;
namespace {

bool starts_with_commit_id(std::string_view text) {
  constexpr std::size_t kShortestId = 7;
  const std::string_view word = text.substr(0, text.find(' '));
  return word.size() >= kShortestId &&
         word.find_first_not_of("0123456789abcdef") == std::string_view::npos;
}

bool starts_long_commit(const std::vector<std::string_view>& lines, std::size_t i) {
  const std::string_view next = i + 1 < lines.size() ? lines[i + 1] : "";
  return lines[i].starts_with("commit ") && starts_with_commit_id(lines[i].substr(7)) &&
         (next.starts_with("Author:") || next.starts_with("Merge:") || next.starts_with("tree ") ||
          next.starts_with("gpg:"));
}

Mail logged_commit(const Excerpt& text, bool is_oneline) {
  Mail commit{.place = text.place};
  const std::vector<std::string_view> lines = lines_of(text.text);
  if (is_oneline) {
    commit.subject = trimmed(lines[0].substr(std::min(lines[0].find(' '), lines[0].size())));
  }
  const std::optional<std::size_t> diff = start_of_diff(lines);
  for (std::size_t i = 0; i < diff.value_or(lines.size()) && commit.subject.empty(); ++i) {
    std::tm time{};
    if (strptime(std::string(lines[i]).c_str(), "Date: %a %b %d %T %Y %z", &time) != nullptr) {
      commit.date = -time.tm_gmtoff;
      commit.date += timegm(&time);
    } else if (lines[i].starts_with("    ")) {
      commit.subject = trimmed(lines[i]);
    }
  }
  if (diff) {
    commit.diffs.push_back(text);
  }
  return commit;
}

std::vector<Mail> commits_as_printed(const Excerpt& text) {
  const std::vector<std::string_view> lines = lines_of(text.text);
  const bool is_oneline = !lines.empty() && starts_with_commit_id(lines[0]);
  std::vector<std::size_t> starts;
  for (std::size_t i = 0; i < lines.size(); ++i) {
    if (is_oneline ? starts_with_commit_id(lines[i]) : starts_long_commit(lines, i)) {
      starts.push_back(i);
    }
  }
  std::vector<Mail> commits;
  if (starts.empty() || start_of_diff(lines) < starts.front()) {
    return commits;
  }
  starts.push_back(lines.size());
  for (std::size_t i = 0; i + 1 < starts.size(); ++i) {
    commits.push_back(logged_commit(text.part(lines, starts[i], starts[i + 1]), is_oneline));
  }
  return commits;
}

// A diff's "index OLD..NEW" names a file's contents, so it shows which commit builds on which.
// Without that the dates decide, and then git's habit of printing the newest first.
bool is_oldest_first(const std::vector<Mail>& commits) {
  std::map<std::string_view, std::pair<std::string_view, std::string_view>> last_contents;
  int votes = 0;
  for (const Mail& commit : commits) {
    std::string_view file;
    for (const std::string_view line :
         lines_of(commit.diffs.empty() ? std::string_view() : commit.diffs.front().text)) {
      file = line.starts_with("diff --git ") ? line : file;
      if (line.starts_with("index ") && contains(line, "..")) {
        const std::vector<std::string_view> ids = split(words_of(line)[1], '.');
        auto& [before, after] = last_contents[file];
        votes += (ids.front() == after ? 1 : 0) - (ids.back() == before ? 1 : 0);
        before = ids.front();
        after = ids.back();
      }
    }
  }
  return votes != 0 ? votes > 0 : commits.front().date < commits.back().date;
}

}  // namespace

std::vector<Mail> commits_in_log(const Excerpt& text) {
  std::vector<Mail> commits = commits_as_printed(text);
  if (commits.size() > 1 && !is_oldest_first(commits)) {
    std::ranges::reverse(commits);
  }
  return commits;
}

std::string CommitRange::name() const {
  return fmt::format("{}@{}..{}", repository.string(), base, head);
}

std::optional<CommitRange> parse_range(const fs::path& repository, const std::string& text) {
  const std::size_t dots = text.find("..");
  if (dots == std::string::npos || text == ".." || contains(text, "../") || contains(text, "/..")) {
    return std::nullopt;
  }
  const std::string base = text.substr(0, dots);
  const std::string head = text.substr(dots + 2);
  return CommitRange{repository, base.empty() ? "HEAD" : base, head.empty() ? "HEAD" : head};
}

std::optional<CommitRange> parse_named_range(const std::string& name) {
  // Both sides may have an @ of their own, as in linux@home@HEAD@{1}..HEAD.
  for (std::size_t at = name.rfind('@'); at != std::string::npos && at > 0;
       at = name.rfind('@', at - 1)) {
    if (std::error_code error; fs::is_directory(name.substr(0, at), error)) {
      return parse_range(name.substr(0, at), name.substr(at + 1));
    }
  }
  return std::nullopt;
}

std::optional<fs::path> enclosing_repository() {
  require_programs({"git"}, "reading commits");
  const CommandResult result = run_command(git_command(".", {"rev-parse", "--show-cdup"}));
  if (result.status != 0) {
    return std::nullopt;
  }
  const std::string_view way_up = trimmed(result.output);  // "../../"
  return way_up.empty() ? "." : way_up.substr(0, way_up.size() - 1);
}

CommitRange pinned(const CommitRange& range) {
  if (range.head.starts_with('.')) {
    throw InputError({range.name()}, "three dots name the commits of both sides; write two");
  }
  const auto id_of = [&](const std::string& revision) {
    const Command shorten =
        git_command(range.repository,
                    {"rev-parse", "--short=12", resolve_revision(range.repository, revision)});
    return std::string(trimmed(run_or_throw(shorten, "cannot read " + revision)));
  };
  return {range.repository, id_of(range.base), id_of(range.head)};
}

std::vector<Mail> commits_of(const CommitRange& range) {
  const CommitRange ids = pinned(range);
  const std::string failure = "cannot read the commits " + range.name();
  // Unlike `git log`, these two print the same whatever the user's settings for diffs are.
  Command print =
      git_command(range.repository, {"diff-tree", "--stdin", "--patch", "--cc", "--root",
                                     "--find-renames", "--always", "--pretty=medium"});
  print.input = run_or_throw(git_command(range.repository, {"rev-list", "--reverse", "--topo-order",
                                                            ids.base + ".." + ids.head, "--"}),
                             failure);
  constexpr std::ptrdiff_t kMostCommits = 1000;
  const std::ptrdiff_t count = std::ranges::count(print.input, '\n');
  if (count == 0) {
    throw PatchError({range.name()}, "this range holds no commit; the older end comes first");
  }
  if (count > kMostCommits) {
    throw InputError({range.name()},
                     fmt::format("it holds {} commits, and the limit is {}; to test where it ends, "
                                 "use --kernel DIR@REV",
                                 count, kMostCommits));
  }
  return commits_as_printed({run_or_throw(print, failure), {range.name()}, true});
}

}  // namespace pmusim::kernels
