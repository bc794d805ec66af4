pmusim_library(model FOLDERS core apic intel amd platform PRIVATE PkgConfig::SystemC)
# The library checks at link time that it was built for the same standard, and Debian's is C++17.
target_compile_definitions(pmusim_model PRIVATE SC_CPLUSPLUS=201703L)
# One unit parses SystemC's headers once, and lets an access be inlined from socket to counter.
set_target_properties(pmusim_model PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
