#pragma once

#include <string>

namespace pmusim {

// A BPF program for bubblewrap. A mount that is read-only still lets a program connect to the
// sockets on it, so this refuses to make any.
const std::string& filter_against_sockets();

// Lets this process and its children compute, read files, and use the descriptors that they have.
// Every other system call fails with EPERM from now on. False if the kernel takes no filter.
bool filter_own_system_calls();

}  // namespace pmusim
