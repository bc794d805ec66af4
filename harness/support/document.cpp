#include "harness/support/document.h"

#include <fmt/core.h>
#include <yaml.h>

#include <algorithm>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "harness/support/files.h"
#include "harness/support/look_alikes.h"
#include "harness/support/strings.h"
#include "harness/support/yaml_text.h"

namespace pmusim {
namespace {

constexpr std::size_t kMostValues = 250'000;  // with aliases expanded
constexpr std::size_t kMostExpandedBytes = 2 * kMostDocumentBytes;

std::string_view text_of(const void* text) {
  return text == nullptr ? "" : static_cast<const char*>(text);
}

// Turns libyaml's events into Nodes, and counts them against the limits as they come.
class NodeBuilder {
 public:
  explicit NodeBuilder(const YamlText& source) : source_(source) {
    root_.place = source.place_of({});
  }

  Node take_root() { return std::move(root_); }

  void on_event(const yaml_event_t& event) {
    const Place place = place_of(event.start_mark);
    const auto& data = event.data;
    if (event.type == YAML_DOCUMENT_START_EVENT) {
      ++documents_;
    } else if (event.type == YAML_ALIAS_EVENT) {
      add_alias(std::string(text_of(data.alias.anchor)), place);
    } else if (event.type == YAML_SCALAR_EVENT) {
      add_scalar(event, place);
    } else if (event.type == YAML_SEQUENCE_START_EVENT) {
      begin(counted(Node::Kind::list, place), text_of(data.sequence_start.anchor),
            data.sequence_start.style == YAML_FLOW_SEQUENCE_STYLE);
    } else if (event.type == YAML_MAPPING_START_EVENT) {
      begin(counted(Node::Kind::map, place), text_of(data.mapping_start.anchor),
            data.mapping_start.style == YAML_FLOW_MAPPING_STYLE);
    } else if (event.type == YAML_SEQUENCE_END_EVENT || event.type == YAML_MAPPING_END_EVENT) {
      finish();
    }
  }

  // Says what the parser's error means to someone who has typed the file.
  InputError syntax_error(const yaml_parser_t& parser) const {
    const std::string_view context = text_of(parser.context);
    const std::string_view problem = text_of(parser.problem);
    const bool lacks_colon = context.ends_with("simple key");
    const Place place = place_of(lacks_colon ? parser.context_mark : parser.problem_mark);
    source_.refuse_paste_leftovers(place);
    if (context.ends_with("quoted scalar") && problem.starts_with("found unexpected")) {
      return {open_place(), fmt::format("a quote in this value, on line {}, is never closed",
                                        parser.context_mark.line + 1)};
    }
    const bool is_grammar = parser.error == YAML_PARSER_ERROR;
    if (!open_.empty() && open_.back().has_brackets &&
        (is_grammar || problem.starts_with("block"))) {
      return {open_place(), fmt::format("this '{}' is not closed, or a comma is missing inside it",
                                        open_.back().node.kind == Node::Kind::map ? '{' : '[')};
    }
    if (source_.is_indented_by_tab(place.line)) {
      return {place, "a tab indents this line; YAML needs spaces"};
    }
    if (is_grammar && open_.empty()) {
      return {{place.file}, fmt::format("bad YAML: stray text on line {}", place.line)};
    }
    if (is_grammar || lacks_colon || problem.ends_with("not allowed in this context")) {
      return {place,
              "bad YAML: check this line's indentation, and put a value in quotes if it holds "
              "braces or ': '"};
    }
    return {place, fmt::format("bad YAML: {}{}{}", problem, context.empty() ? "" : " ", context)};
  }

 private:
  struct Unfinished {
    Node node;
    std::string anchor;
    bool has_brackets;
    std::map<std::string, int> key_lines;
  };

  // Where the innermost unfinished list or map begins.
  const Place& open_place() const { return open_.empty() ? root_.place : open_.back().node.place; }

  Place place_of(const yaml_mark_t& mark) const {
    return source_.from(mark).empty() ? open_place() : source_.place_of(mark);
  }

  void add_alias(const std::string& anchor, const Place& place) {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      throw InputError(place, std::ranges::count(open_, anchor, &Unfinished::anchor) != 0
                                  ? "an alias cannot stand inside the value it names"
                                  : "the anchor of this alias is not defined");
    }
    count_tree(found->second, open_.size(), place);
    add(found->second, "");
  }

  void add_scalar(const yaml_event_t& event, const Place& place) {
    const auto& scalar = event.data.scalar;
    const std::string_view value = text_of(scalar.value);
    const bool is_plain = scalar.style == YAML_PLAIN_SCALAR_STYLE;
    if (is_plain && scalar.tag == nullptr &&
        (value.empty() || value == "~" || value == "null" || value == "Null" || value == "NULL")) {
      if (documents_ == 1) {  // else it is a closing "---" with nothing after it
        add(counted(Node::Kind::null, place), text_of(scalar.anchor));
      }
      return;
    }
    Node node = counted(Node::Kind::scalar, place);
    if (value.size() != scalar.length) {
      throw InputError(place, "a value cannot hold a NUL character");
    }
    node.text = source_.restored(value);
    count_bytes(node.text.size(), place);
    check_punctuation_limit(node.text, place);
    const std::string_view written = source_.from(event.start_mark);
    const int quote = is_plain || written.empty() ? 0 : 1;
    if (written.substr(quote).starts_with(node.text) && value.find('\n') == std::string::npos) {
      node.text_column = place.column + quote;
    }
    add(std::move(node), text_of(scalar.anchor));
  }

  void begin(Node node, std::string_view anchor, bool has_brackets) {
    open_.push_back({std::move(node), std::string(anchor), has_brackets});
    anchors_.erase(open_.back().anchor);  // the name is being given anew
  }

  Node counted(Node::Kind kind, const Place& place) {
    Node node{kind, place};
    if (documents_ > 1) {
      throw InputError(node.place, "a second YAML document begins here; a file holds only one");
    }
    count_tree(node, open_.size(), node.place);
    return node;
  }

  void count_tree(const Node& node, std::size_t depth, const Place& place) {
    if (depth > kMostDocumentDepth) {
      throw InputError(place,
                       fmt::format("nested deeper than the limit of {}", kMostDocumentDepth));
    }
    ++nodes_;
    count_bytes(node.text.size(), place);
    for (const auto* children : {&node.keys, &node.items}) {
      for (const Node& child : *children) {
        count_tree(child, depth + 1, place);
      }
    }
  }

  void count_bytes(std::size_t size, const Place& place) {
    bytes_ += size;
    if (nodes_ > kMostValues || bytes_ > kMostExpandedBytes) {
      throw InputError(place, fmt::format("with its aliases expanded, the file is past the limit "
                                          "of {} values or {} MiB",
                                          kMostValues, kMostExpandedBytes >> 20));
    }
  }

  void add(Node node, std::string_view anchor) {
    if (!anchor.empty()) {
      count_tree(node, 0, node.place);
      anchors_[std::string(anchor)] = node;
    }
    if (open_.empty()) {
      root_ = std::move(node);
      return;
    }
    Node& parent = open_.back().node;
    if (parent.kind == Node::Kind::map && parent.keys.size() == parent.items.size()) {
      add_key(std::move(node));
      return;
    }
    if (parent.kind == Node::Kind::map && node.kind == Node::Kind::null) {
      node.place = parent.keys.back().place;  // an empty value has no place of its own
    }
    parent.items.push_back(std::move(node));
  }

  void add_key(Node key) {
    const std::string& name = key.scalar("a key");
    const std::string_view first_word = std::string_view(name).substr(0, name.find(' '));
    if (first_word != name && looks_like_list_dash(first_word)) {
      throw InputError(key.place,
                       "an item of a list starts with '-', not " + in_quotes(first_word));
    }
    const auto [first, is_new] = open_.back().key_lines.emplace(key.text, key.place.line);
    if (!is_new) {
      throw InputError(key.place, fmt::format("the key {} is repeated; it is first on line {}",
                                              in_quotes(key.text), first->second));
    }
    open_.back().node.keys.push_back(std::move(key));
  }

  void finish() {
    Unfinished done = std::move(open_.back());
    open_.pop_back();
    if (done.key_lines.contains("<<")) {
      expand_merge(done);
    }
    add(std::move(done.node), done.anchor);
  }

  // The map's own keys win, and then the earlier of the merged maps.
  static void expand_merge(Unfinished& done) {
    std::vector<Node> keys = std::exchange(done.node.keys, {});
    std::vector<Node> items = std::exchange(done.node.items, {});
    for (std::size_t i = 0; i < keys.size(); ++i) {
      if (keys[i].text != "<<" || keys[i].text_column > keys[i].place.column) {  // or quoted
        done.node.keys.push_back(std::move(keys[i]));
        done.node.items.push_back(std::move(items[i]));
      } else if (items[i].kind == Node::Kind::list) {
        for (Node& source : items[i].items) {
          merge_from(source, done);
        }
      } else {
        merge_from(items[i], done);
      }
    }
  }

  static void merge_from(Node& source, Unfinished& done) {
    source.map("'<<'");
    for (std::size_t i = 0; i < source.keys.size(); ++i) {
      if (done.key_lines.emplace(source.keys[i].text, source.keys[i].place.line).second) {
        done.node.keys.push_back(std::move(source.keys[i]));
        done.node.items.push_back(std::move(source.items[i]));
      }
    }
  }

  const YamlText& source_;
  Node root_;
  std::vector<Unfinished> open_;
  std::map<std::string, Node> anchors_;
  std::size_t documents_ = 0;
  std::size_t nodes_ = 0;
  std::size_t bytes_ = 0;
};

// Gives nothing if the source has been respelled and needs another try.
std::optional<Node> try_to_parse(YamlText& source) {
  NodeBuilder builder(source);
  const std::string bytes = source.for_parser();
  yaml_parser_t parser;
  if (yaml_parser_initialize(&parser) == 0) {
    throw std::bad_alloc();
  }
  const std::unique_ptr<yaml_parser_t, void (*)(yaml_parser_t*)> owner(&parser, yaml_parser_delete);
  yaml_parser_set_input_string(&parser, reinterpret_cast<const yaml_char_t*>(bytes.data()),
                               bytes.size());
  for (yaml_event_t event; yaml_parser_parse(&parser, &event) != 0;) {
    const std::unique_ptr<yaml_event_t, void (*)(yaml_event_t*)> held(&event, yaml_event_delete);
    if (event.type == YAML_STREAM_END_EVENT) {
      return builder.take_root();
    }
    builder.on_event(event);
  }
  if (parser.error == YAML_MEMORY_ERROR) {
    throw std::bad_alloc();
  }
  if (!source.respell(parser)) {
    throw builder.syntax_error(parser);
  }
  return std::nullopt;
}

}  // namespace

Node parse_document(std::string_view text, const std::string& file_name) {
  if (text.size() > kMostDocumentBytes) {
    throw InputError({file_name}, fmt::format("the file is larger than the limit of {} bytes",
                                              kMostDocumentBytes));
  }
  YamlText source(text, file_name);
  std::optional<Node> root;
  while (!root) {
    root = try_to_parse(source);
  }
  return std::move(*root);
}

Node load_document(const std::filesystem::path& path) {
  return parse_document(read_file(path, kMostDocumentBytes), path.string());
}

}  // namespace pmusim
