#pragma once

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/error.h"

// Reads a YAML file into values that know their place in it.
namespace pmusim {

// A YAML value that remembers where it was written. Scalars stay text.
struct Node {
  enum class Kind { null, scalar, list, map };

  Kind kind = Kind::null;
  Place place;
  std::string text;         // of a scalar
  std::vector<Node> keys;   // of a map, in written order
  std::vector<Node> items;  // of a list; or of a map, its values beside `keys`
  int text_column = 0;      // where `text` starts, if it stands verbatim on one line; else 0

  const Node* find(std::string_view key) const;

  // The place of a byte of `text`, or failing that of the node.
  Place place_at(std::size_t offset) const;

  // Each of these throws InputError at the node's place. `what` names the value for the message.
  const Node& require(std::string_view key) const;
  const std::string& scalar(std::string_view what) const;
  const Node& list(std::string_view what) const;
  const Node& map(std::string_view what) const;
  const Node& filled_map(std::string_view what) const;  // a map whose keys all have values
  void allow_only(const std::vector<std::string>& valid_keys) const;
};

// The node as YAML on one line, quoted only where it must be: `{A: 2, B: [x, "y,z"]}`.
std::string one_line(const Node& node);

inline constexpr std::size_t kMostDocumentBytes = 4U << 20;
inline constexpr std::size_t kMostDocumentDepth = 200;

// Throws InputError on bad syntax, a repeated key, or input past a limit.
Node parse_document(std::string_view text, const std::string& file_name);
Node load_document(const std::filesystem::path& path);

}  // namespace pmusim
