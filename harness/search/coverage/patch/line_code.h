#pragma once

#include <map>
#include <set>
#include <vector>

#include "harness/search/coverage/patch/uses.h"
#include "harness/search/coverage/patch_map.h"

namespace pmusim::coverage {

// What one image has made of some changed tokens.
struct LineCode {
  ChangedLine::Code code = ChangedLine::Code::none;
  std::string why;
  Proof proof;
  std::set<std::pair<const CSource*, int>> functions;
  std::vector<Declared> unused;  // if it declares only what the image's sources never name
};

class LineCodeFinder {
 public:
  explicit LineCodeFinder(ImageSources& image) : image_(image) {}

  // The tokens are of one line. `other` is the file on the other side of the patch.
  LineCode of_tokens(const CSource& source, const std::vector<int>& tokens, const CSource& other);
  // That the function was entered.
  LineCode of_function(const CSource& source, int function);
  // That control passed between this token and the one before, where lines were deleted.
  LineCode of_gap(const CSource& source, int token);

 private:
  LineCode of_token(const CSource& source, int token, const CSource& other);
  LineCode of_directive(const CSource& source, int token);
  LineCode of_declaration(const CSource& source, int token, bool has_moved);
  LineCode of_names(const CSource& source, const std::vector<Declared>& names);

  ImageSources& image_;
  std::map<std::pair<const CSource*, std::vector<Declared>>, LineCode> of_names_;
};

}  // namespace pmusim::coverage
