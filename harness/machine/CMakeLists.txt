pmusim_library(machine FOLDERS . calls cpu events leaks steps
  PUBLIC pmusim_records pmusim_model pmusim_scenario pmusim_image pmusim_symbols
  PRIVATE pmusim_profile Boost::context Boost::json Zydis::Zydis)
pmusim_tests(machine LIBRARIES pmusim_machine)
