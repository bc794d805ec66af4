#include <fmt/format.h>

#include <boost/json/serialize.hpp>
#include <boost/json/value.hpp>

#include "harness/cli/commands.h"
#include "harness/cli/schema_words.h"
#include "harness/scenario/format_files.h"
#include "harness/scenario/vocabulary.h"
#include "harness/support/document.h"

namespace pmusim::cli {
namespace {

boost::json::value schema_value(const Node& node) {
  if (node.kind == Node::Kind::list) {
    boost::json::array items;
    for (const Node& item : node.items) {
      items.push_back(schema_value(item));
    }
    return items;
  }
  if (node.kind == Node::Kind::map) {
    boost::json::object map;
    for (std::size_t i = 0; i < node.keys.size(); ++i) {
      const std::string& key = node.keys[i].text;
      map[key] = key == "$ref" ? definition_named(node.items[i].text).at("$ref")
                               : schema_value(node.items[i]);
    }
    return map;
  }
  if (node.text == "true" || node.text == "false") {
    return node.text == "true";
  }
  if (node.text.find_first_not_of("0123456789") == std::string::npos) {
    return std::stoll(node.text);
  }
  return boost::json::string(node.text);
}

// A step has exactly one action.
void require_one_action(boost::json::object& step) {
  boost::json::array actions;
  for (const std::string& name : step_names()) {
    actions.push_back(boost::json::object{{"required", boost::json::array{name}}});
  }
  step["oneOf"] = actions;
}

// A short value stays on one line.
std::string indented_json(const boost::json::value& value, std::size_t indent) {
  constexpr std::size_t kLongestLine = 80;
  std::string flat = boost::json::serialize(value);
  if (flat.size() <= kLongestLine || !value.is_structured()) {
    return flat;
  }
  std::vector<std::string> lines;
  const std::string margin(indent + 2, ' ');
  if (value.is_array()) {
    for (const boost::json::value& item : value.get_array()) {
      lines.push_back(margin + indented_json(item, indent + 2));
    }
  } else {
    for (const auto& entry : value.get_object()) {
      lines.push_back(fmt::format("{}{}: {}", margin, boost::json::serialize(entry.key()),
                                  indented_json(entry.value(), indent + 2)));
    }
  }
  return fmt::format("{}\n{}\n{:{}}{}", flat.front(), fmt::join(lines, ",\n"), "", indent,
                     flat.back());
}

Status print_schema(const Options& /*options*/) {
  boost::json::value schema = schema_value(parse_document(schema_outline(), "schema.yaml"));
  boost::json::object& definitions = schema.at("definitions").as_object();
  require_one_action(definitions.at("step").as_object());
  const boost::json::object words = word_definitions();
  definitions.insert(words.begin(), words.end());
  print_output(indented_json(schema, 0) + '\n');
  return Status::passed;
}

}  // namespace

CommandInfo describe_schema() {
  return {"schema", "", "Print the JSON Schema of scenario files, for editors", {}, print_schema};
}

}  // namespace pmusim::cli
