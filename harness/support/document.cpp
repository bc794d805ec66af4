#include "harness/support/document.h"

#include <fmt/core.h>
#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/node/node.h>  // or clang-tidy takes the YAML::Node of parser.h for a slip
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <istream>
#include <map>
#include <utility>

#include "harness/support/encoding.h"
#include "harness/support/files.h"
#include "harness/support/stand_ins.h"
#include "harness/support/strings.h"
#include "harness/support/yaml_text.h"

namespace pmusim {
namespace {

constexpr std::size_t kMostValues = 250'000;  // with aliases expanded
constexpr std::size_t kMostExpandedBytes = 2 * kMostDocumentBytes;

// yaml-cpp gives the escapes \N and \_ in Latin-1.
std::string with_escapes_in_utf8(std::string_view value) {
  std::string text;
  while (!value.empty()) {
    const std::size_t length = character_length(value);
    text += length == 0 ? "\xc2" : "";
    text += value.substr(0, std::max<std::size_t>(length, 1));
    value.remove_prefix(std::max<std::size_t>(length, 1));
  }
  return text;
}

// Turns the parser's events into Nodes. yaml-cpp's own nodes would hide repeated keys.
class NodeBuilder : public YAML::EventHandler {
 public:
  NodeBuilder(std::string_view source, std::string file)
      : source_(source),
        file_(std::move(file)),
        line_breaks_(std::count(source.begin(), source.end(), '\n')) {
    root_.place = {file_, 1, 1};
  }

  Node take_root() { return std::move(root_); }
  const std::size_t& values() const { return nodes_; }

  // The source's last line is not the user's.
  Place place_of(const YAML::Mark& mark) const {
    const bool is_in_file = mark.line >= 0 && mark.line < line_breaks_;
    return is_in_file ? Place{file_, mark.line + 1, mark.column + 1} : open_place();
  }

  // Where the innermost unfinished list or map begins.
  const Place& open_place() const { return open_.empty() ? root_.place : open_.back().node.place; }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (documents_ == 1) {  // else a closing "---" with nothing after it
      add(counted(Node::Kind::null, mark), anchor);
    }
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchors_.find(anchor);
    if (found == anchors_.end()) {
      throw InputError(place_of(mark), "an alias cannot stand inside the value it names");
    }
    count_tree(found->second, open_.size(), place_of(mark));
    add(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                const std::string& value) override {
    Node node = counted(Node::Kind::scalar, mark);
    if (value.find('\0') != std::string::npos) {
      throw InputError(node.place, "a value cannot hold a NUL character");
    }
    const bool may_have_escapes = value.find_first_of("\x85\xa0") != std::string::npos;
    node.text = may_have_escapes ? with_escapes_in_utf8(value) : value;
    count_bytes(node.text.size(), node.place);
    const int quote = tag == "!" ? 1 : 0;
    const std::size_t start = std::min<std::size_t>(mark.pos + quote, source_.size());
    if (source_.substr(start).starts_with(value) && value.find('\n') == std::string::npos) {
      node.text_column = node.place.column + quote;
    }
    add(std::move(node), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({counted(Node::Kind::list, mark), anchor});
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value /*style*/) override {
    open_.push_back({counted(Node::Kind::map, mark), anchor});
  }
  void OnSequenceEnd() override { finish(); }
  void OnMapEnd() override { finish(); }

 private:
  struct Unfinished {
    Node node;
    YAML::anchor_t anchor;
    std::map<std::string, int> key_lines;
  };

  Node counted(Node::Kind kind, const YAML::Mark& mark) {
    Node node{kind, place_of(mark)};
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

  void add(Node node, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      count_tree(node, 0, node.place);
      anchors_[anchor] = node;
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
      node.place = parent.keys.back().place;  // the parser's mark is on whatever comes next
    }
    parent.items.push_back(std::move(node));
  }

  void add_key(Node key) {
    const std::string& name = key.scalar("a key");
    const std::string_view first_word = std::string_view(name).substr(0, name.find(' '));
    if (first_word != name && character_length(name) == first_word.size() &&
        !stand_in_remark(first_word).empty()) {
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

  std::string_view source_;
  std::string file_;
  std::ptrdiff_t line_breaks_;
  Node root_;
  std::vector<Unfinished> open_;
  std::map<YAML::anchor_t, Node> anchors_;
  std::size_t documents_ = 0;
  std::size_t nodes_ = 0;
  std::size_t bytes_ = 0;
};

InputError syntax_error(const YAML::Exception& error, const NodeBuilder& builder,
                        std::string_view source) {
  const Place place = builder.place_of(error.mark);
  refuse_paste_debris(source, place);
  if (error.msg == YAML::ErrorMsg::EOF_IN_SCALAR) {
    return {place, "a quote in or after this value is never closed"};
  }
  if (error.msg == YAML::ErrorMsg::END_OF_MAP_FLOW) {
    return {builder.open_place(), "this '{' is not closed, or a comma is missing inside it"};
  }
  if (error.msg == YAML::ErrorMsg::END_OF_SEQ_FLOW) {
    return {builder.open_place(), "this '[' is not closed, or a comma is missing inside it"};
  }
  const std::string_view line = line_of(source, place.line);
  if (line.find('\t') < line.find_first_not_of(" \t")) {
    return {place, "a tab indents this line; YAML needs spaces"};
  }
  if (error.msg == YAML::ErrorMsg::END_OF_MAP || error.msg == YAML::ErrorMsg::END_OF_SEQ ||
      error.msg == YAML::ErrorMsg::MAP_VALUE) {
    return {place,
            "bad YAML: check this line's indentation, and put a value in quotes if it holds braces "
            "or ': '"};
  }
  return {place, "bad YAML: " + printable(error.msg)};
}

}  // namespace

Node parse_document(std::string_view text, const std::string& file_name) {
  if (text.size() > kMostDocumentBytes) {
    throw InputError({file_name}, fmt::format("the file is larger than the limit of {} bytes",
                                              kMostDocumentBytes));
  }
  const std::string source = yaml_text(text, file_name);
  NodeBuilder builder(source, file_name);
  ReadAheadGuard guarded(source, file_name, builder.values());
  std::istream stream(&guarded);
  try {
    YAML::Parser parser(stream);
    // Bounded, because a stray comma makes the parser yield empty documents for ever.
    for (int documents = 0; parser.HandleNextDocument(builder); ++documents) {
      if (documents == 2) {
        throw InputError({file_name}, "bad YAML: stray text follows the document");
      }
    }
  } catch (const YAML::Exception& error) {
    throw syntax_error(error, builder, source);
  }
  return builder.take_root();
}

Node load_document(const std::filesystem::path& path) {
  return parse_document(read_file(path, kMostDocumentBytes), path.string());
}

}  // namespace pmusim
