pkg_check_modules(Mail REQUIRED IMPORTED_TARGET GLOBAL gmime-3.0 zlib)
pmusim_library(linux_builder PUBLIC pmusim_support PRIVATE pmusim_toolchain PkgConfig::Mail)
# GLib's macros stay out of the other files.
set_source_files_properties(mime.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
pmusim_embed(pmusim_linux_builder linux_service_files ${CMAKE_CURRENT_SOURCE_DIR}/../services
             *.c *.h wrappers/linux/*.h kernel.config objects.list image.lds)
pmusim_embed(pmusim_linux_builder resctrl_service_files ${CMAKE_CURRENT_SOURCE_DIR}/../resctrl
             *.c *.h objects.list)
pmusim_tests(linux_builder LIBRARIES pmusim_linux_builder)
