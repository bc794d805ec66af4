pmusim_library(symbols PUBLIC pmusim_image pmusim_scenario PRIVATE PkgConfig::Dwarf)
pmusim_tests(symbols LIBRARIES pmusim_symbols pmusim_toolchain)
