add_subdirectory(tool)

pmusim_library(exec FOLDERS . calls
  PUBLIC pmusim_perf_serving
  PRIVATE pmusim_kernels pmusim_profile PkgConfig::Seccomp)
pmusim_headers(pmusim_exec PUBLIC . calls tool)

# Where the tool lies, seen from the program: here and once installed.
file(RELATIVE_PATH built ${PROJECT_BINARY_DIR} ${CMAKE_CURRENT_BINARY_DIR}/tool)
file(RELATIVE_PATH installed ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR}/${server_folder})
target_compile_definitions(pmusim_exec PRIVATE
  PMUSIM_BUILT_TOOL="${built}/exec-tool" PMUSIM_INSTALLED_TOOL="${installed}/exec-tool")
