pmusim_library(c_builder PUBLIC pmusim_support PRIVATE pmusim_toolchain pmusim_kernels)
pmusim_embed(pmusim_c_builder c_kit_files ${CMAKE_CURRENT_SOURCE_DIR}/kit *.c *.h)
pmusim_embed(pmusim_c_builder built_in_driver_files ${CMAKE_CURRENT_SOURCE_DIR}/..
             none/*.c hwpmc/*.[ch] cqm/*.[ch])
