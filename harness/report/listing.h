#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/run/image_request.h"

// The names that a scenario can use, as `pmusim list` shows them.
namespace pmusim {

struct ListRequest {
  std::string what;                 // one of list_names()
  std::optional<std::string> file;  // a scenario for `anchors`; that or a C file for `options`
  std::string filter;               // text that an anchor or its function must contain
  std::optional<std::string> cpu;
  ImageRequest image;
  bool as_json = false;
};

std::vector<std::string> list_names();
std::string list_text(const ListRequest& request);

}  // namespace pmusim
