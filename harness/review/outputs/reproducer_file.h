#pragma once

#include <filesystem>
#include <string>

// Rewrites a failure's scenario, whose paths are absolute, for use on another machine.
namespace pmusim::review {

// Copies the scenario's patches into the folder, and returns the scenario that names the copies.
// Diffs become an mbox, `stem`.mbox. A patch that cannot be copied faithfully keeps its path.
// Throws InputError if the folder cannot be written.
std::string with_patches_copied(const std::string& scenario, const std::filesystem::path& folder,
                                const std::string& stem);

// In 72 columns, and without its kernel and patches, which the reader has in a tree of their own.
std::string scenario_for_mail(const std::string& scenario);

}  // namespace pmusim::review
