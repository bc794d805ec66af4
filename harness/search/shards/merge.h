#pragma once

#include <filesystem>
#include <span>

#include "harness/search/results/search_result.h"
#include "harness/search/results/stored_results.h"

namespace pmusim {

// Unites the `--json` results of the shards of one `explore`, or of hunts on one image. A file that
// is missing, empty or cut short is a lost shard. Throws InputError for anything else.
SearchResult merge_shards(std::span<const StoredResults> files);

// Writes the scenario of each new or unverified failure. It replaces no file.
void write_failures(const SearchResult& merged, const std::filesystem::path& folder);

}  // namespace pmusim
