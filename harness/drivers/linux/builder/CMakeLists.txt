pmusim_library(linux_builder PUBLIC pmusim_support PRIVATE pmusim_toolchain)
pmusim_embed(pmusim_linux_builder linux_service_files ${CMAKE_CURRENT_SOURCE_DIR}/../services
             *.c *.h wrappers/linux/*.h kernel.config objects.list image.lds)
pmusim_embed(pmusim_linux_builder resctrl_service_files ${CMAKE_CURRENT_SOURCE_DIR}/../resctrl
             *.c *.h objects.list)
pmusim_tests(linux_builder LIBRARIES pmusim_linux_builder)
