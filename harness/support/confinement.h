#pragma once

// A driver is machine code in pmusim's own address space, so a process gives up its rights before
// it runs one. It can then write no file, start no program, open no socket and signal no other
// process. Whatever needs those rights is for its parent to do.
namespace pmusim {

// For a program's main(). Without it confine_process() does nothing, so that unit tests can run a
// driver and go on. If `trusts_patches`, a patched driver runs even where nothing can be confined.
void enable_confinement(bool trusts_patches);

// Cannot be undone. Throws InputError if it is impossible and the driver is patched.
void confine_process(bool is_patched);

}  // namespace pmusim
