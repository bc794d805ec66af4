#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/kernels/patches/excerpt.h"

namespace pmusim::kernels {

// A mail, or what stands in for one: a commit that git has printed, or a bare diff.
struct Mail {
  Place place;
  std::string subject;               // decoded, with its tags
  std::vector<Excerpt> diffs;        // those of its parts that hold one
  std::string why_no_diff;           // if something in it looks like one
  std::vector<std::string> remarks;  // on diffs in it that are not its patch
  bool has_headers = false;          // else its subject says nothing about a series
  bool is_inside_reply = false;      // attached to one
  std::string id;
  std::vector<std::string> ancestors;  // the ids of the mails that it answers, the parent last
  std::string author;
  std::int64_t date = 0;  // seconds since 1970; 0 if unknown
};

// The mails of an mbox, or the commits of `git log -p` with the oldest first. Any other text is
// one mail. Throws InputError.
std::vector<Mail> mails_of(const Excerpt& text);

}  // namespace pmusim::kernels
