pmusim_library(c_builder PUBLIC pmusim_support PRIVATE pmusim_toolchain pmusim_linux_builder)
pmusim_embed(pmusim_c_builder c_kit_files ${CMAKE_CURRENT_SOURCE_DIR}/kit *.c *.h)
pmusim_embed(pmusim_c_builder built_in_driver_files ${CMAKE_CURRENT_SOURCE_DIR}/..
             none/*.c hwpmc/*.[ch] cqm/*.[ch])
pmusim_tests(c_driver LIBRARIES pmusim_support)
if(TARGET c_driver_tests)
  target_compile_definitions(c_driver_tests PRIVATE PMUSIM_PROGRAM="$<TARGET_FILE:pmusim>")
  add_dependencies(c_driver_tests pmusim)
endif()
