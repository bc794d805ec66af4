#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/document.h"

// Changing a document, and finding the way in one that is in normal form.
namespace pmusim::shrinking {

Node scalar_node(std::string text);
Node list_node(std::vector<Node> items);
Node map_node(std::string key, Node value);

Node* value_at(Node& map, std::string_view key);  // null if it is missing
void put(Node& map, const std::string& key, Node value);
void erase_key(Node& map, std::string_view key);
void erase_item(Node& collection, std::size_t index);

// The indexes into `items` that lead from the root to a node.
using Path = std::vector<std::size_t>;

Path operator/(Path path, std::size_t index);
Path parent_of(Path path);
Node& node_at(Node& root, const Path& path);
const Node& node_at(const Node& root, const Path& path);
// The path of a key's value, in the map at `path`, which has that key.
Path path_to(const Node& root, const Path& path, std::string_view key);

// Puts any number of nodes in place of one item of a list.
void splice(Node& root, const Path& item, std::vector<Node> nodes);

std::size_t action_index(const Node& step);
const std::string& action_of(const Node& step);

// These go in written order, outer before inner.
std::vector<Path> step_lists(const Node& document);
std::vector<Path> all_steps(const Node& document);
std::vector<Path> steps_doing(const Node& document, std::string_view action);
std::vector<Path> all_injections(const Node& document);

// So that erasing one leaves the paths of the rest as they are.
std::vector<Path> last_first(std::vector<Path> paths);

// The scalars in a step's own action that name events.
std::vector<Node*> event_names_in(Node& step);

}  // namespace pmusim::shrinking
