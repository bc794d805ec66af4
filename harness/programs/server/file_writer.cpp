#include "harness/programs/server/file_writer.h"

#include <fcntl.h>

#include "harness/support/error.h"
#include "harness/support/files.h"

namespace pmusim::capi {

FileWriter::FileWriter(const std::filesystem::path& path) {
  int ends[2] = {-1, -1};
  if (pipe2(ends, O_CLOEXEC) != 0) {
    throw InputError("cannot prepare to write a file: " + last_system_error());
  }
  const Descriptor reading(ends[0]);
  pipe_.reset(ends[1]);
  job_.emplace([&](const Descriptor& errors) {
    pipe_.reset();
    std::string text;
    while (reading.read_some(text) > 0) {
    }
    try {
      if (!text.empty()) {
        write_file(path, text);
      }
      return true;
    } catch (const InputError& error) {
      return errors.write_all(error.what());
    }
  });
}

void FileWriter::write(std::string_view text) {
  pipe_.write_all(text);
  pipe_.reset();
  std::string error;
  while (job_->is_running()) {
    job_->receive(error);
  }
  if (!error.empty() || job_->failure()) {
    throw InputError(error.empty() ? "cannot write a file: " + *job_->failure() : error);
  }
}

}  // namespace pmusim::capi
