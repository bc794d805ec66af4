#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <span>

namespace pmusim {

// Unites the `--json` results of the shards of one `explore`, or of hunts on one image. A file that
// is missing, empty or cut short is a lost shard. Throws InputError for anything else.
boost::json::object merge_shards(std::span<const std::filesystem::path> files);

}  // namespace pmusim
