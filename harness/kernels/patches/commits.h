#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "harness/kernels/patches/mail.h"

// Commits as patches. Nothing here writes to a repository.
namespace pmusim::kernels {

// The commits that `git log -p` or `git show` printed, oldest first. None for any other text.
std::vector<Mail> commits_in_log(const Excerpt& text);

struct CommitRange {
  std::filesystem::path repository;
  std::string base;
  std::string head;

  std::string name() const;  // DIR@BASE..HEAD
};

// Of "BASE..HEAD", where a side that is left out means HEAD. Nothing for a path such as ../a.diff.
std::optional<CommitRange> parse_range(const std::filesystem::path& repository,
                                       const std::string& text);

// Of "DIR@BASE..HEAD", if there is such a directory.
std::optional<CommitRange> parse_named_range(const std::string& name);

// The top of the work tree that holds the current directory, as a relative path.
std::optional<std::filesystem::path> enclosing_repository();

// With commit ids for its two ends, so that it keeps its meaning. These two throw InputError.
CommitRange pinned(const CommitRange& range);

// Oldest first. A merge has no diff.
std::vector<Mail> commits_of(const CommitRange& range);

}  // namespace pmusim::kernels
