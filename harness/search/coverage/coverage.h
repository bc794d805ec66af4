#pragma once

#include <boost/json/object.hpp>
#include <span>
#include <string>

#include "harness/search/coverage/blocks.h"

// What a search has run, in terms of source lines. It is kept as JSON (docs/coverage.md), so that
// processes and shards can unite and print it without the image.
namespace pmusim::coverage {

inline constexpr int kFormat = 1;

// `ran` is in any order. It reads the line tables, so it belongs at the end of a search.
boost::json::object coverage_json(Driver& driver, std::span<const Block> ran);

// The rest throw InputError for what is not such an object.

// What ran in either. An empty object stands for nothing. Both must be of the same sources.
boost::json::object unite_coverage(const boost::json::object& one,
                                   const boost::json::object& other);

enum class Detail : std::uint8_t {
  summary,  // the total, and the patches' lines that never ran
  files,    // also a line for each file
};

// Lines of at most 72 columns, each with its newline.
std::string coverage_text(const boost::json::object& coverage, Detail detail = Detail::summary);

}  // namespace pmusim::coverage
