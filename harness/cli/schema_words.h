#pragma once

#include <boost/json/object.hpp>
#include <string>

namespace pmusim::cli {

// The definitions that harness/scenario/schema.yaml leaves to the program's own tables.
boost::json::object word_definitions();

// The schema that refers to a definition.
boost::json::object definition_named(const std::string& name);

}  // namespace pmusim::cli
