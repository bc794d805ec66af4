include(model_library.cmake)
include(files.cmake)
include(debian.cmake)

pmusim_tests(packaging LIBRARIES pmusim_model_library pmusim_profile)
