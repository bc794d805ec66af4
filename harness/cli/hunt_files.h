#pragma once

#include <boost/json/object.hpp>
#include <filesystem>
#include <map>
#include <string>

namespace pmusim::cli {

// The scenarios that a hunt writes into the folder of --out. It replaces no file that is there.
class HuntFiles {
 public:
  // Throws InputError if the folder cannot be written: now, and not after an hour's search.
  explicit HuntFiles(std::filesystem::path folder);

  // A finding may get a smaller scenario yet, so it waits under a name of this hunt's own. That
  // file is left behind only if the hunt is killed.
  void keep_so_far(const boost::json::object& sum);
  // Gives each new finding and each unverified failure its `file`.
  void publish(boost::json::object& sum);

 private:
  struct Draft {
    std::filesystem::path file;
    std::string scenario;
  };

  std::filesystem::path write(const std::string& stem, const boost::json::value& failure) const;

  std::filesystem::path folder_;
  std::string token_;                    // no other hunt has it
  std::map<std::string, Draft> drafts_;  // by cause
};

}  // namespace pmusim::cli
