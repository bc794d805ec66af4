add_library(pmusim_driver_abi INTERFACE)
pmusim_headers(pmusim_driver_abi INTERFACE ../include ../runtime)

pmusim_library(toolchain PUBLIC pmusim_support pmusim_driver_abi PRIVATE PkgConfig::Dwarf Zydis::Zydis)
pmusim_embed(pmusim_toolchain driver_headers ${CMAKE_CURRENT_SOURCE_DIR}/../include *.h)
pmusim_embed(pmusim_toolchain runtime_files ${CMAKE_CURRENT_SOURCE_DIR}/../runtime *.h *.c *.S *.ld)
# For fingerprint(): a cached image must not outlive the code that instrumented it.
pmusim_embed(pmusim_toolchain toolchain_sources ${CMAKE_CURRENT_SOURCE_DIR} *.h *.cpp)
pmusim_tests(toolchain LIBRARIES pmusim_toolchain)
