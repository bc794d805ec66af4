add_library(pmusim_systemc INTERFACE)
target_link_libraries(pmusim_systemc INTERFACE PkgConfig::SystemC)
# The library checks at link time that it was built for the same standard, and Debian's is C++17.
set(PMUSIM_SYSTEMC_STANDARD SC_CPLUSPLUS=201703L CACHE STRING "The C++ that SystemC was built as")
target_compile_definitions(pmusim_systemc INTERFACE ${PMUSIM_SYSTEMC_STANDARD})

pmusim_library(model FOLDERS core apic intel amd rdt power platform PRIVATE pmusim_systemc)
# One unit parses SystemC's headers once, and lets an access be inlined from socket to counter.
# tests/layers_test.cpp says which folder may include which.
set_target_properties(pmusim_model PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

if(BUILD_TESTING)
  find_package(rapidcheck REQUIRED)
endif()
# SystemC has a main() too, so the one that is wanted must come first.
pmusim_tests(model OWN_MAIN
             LIBRARIES GTest::gtest_main pmusim_model pmusim_profile pmusim_systemc rapidcheck)
