# A Valgrind tool is a static program with no C library, at an address of its own.
pkg_check_modules(Valgrind REQUIRED valgrind>=3.19)
pkg_get_variable(load_address valgrind valt_load_address)

add_executable(pmusim_tool counting.c serving.c start.c)
pmusim_compile_options(pmusim_tool)
set_target_properties(pmusim_tool PROPERTIES OUTPUT_NAME exec-tool UNITY_BUILD OFF
                                             POSITION_INDEPENDENT_CODE OFF)
target_include_directories(pmusim_tool SYSTEM PRIVATE ${Valgrind_INCLUDE_DIRS})
target_compile_definitions(pmusim_tool PRIVATE VGA_amd64=1 VGO_linux=1 VGP_amd64_linux=1
                                               VGPV_amd64_linux_vanilla=1)
target_compile_options(pmusim_tool PRIVATE -O2 -fno-pie -fno-stack-protector -fno-builtin
                                           -fno-strict-aliasing -Wno-unused-parameter)
target_link_directories(pmusim_tool PRIVATE ${Valgrind_LIBRARY_DIRS})
target_link_libraries(pmusim_tool PRIVATE ${Valgrind_LIBRARIES} gcc-sup-amd64-linux)
set(wrapped client_syscall di_notify_mmap getenv nuke_all_threads_except sigframe_create)
list(TRANSFORM wrapped PREPEND LINKER:--wrap=vgPlain_)
target_link_options(pmusim_tool PRIVATE -static -no-pie -nodefaultlibs -nostartfiles
                                        LINKER:-u,_start LINKER:-Ttext-segment=${load_address} ${wrapped})
install(TARGETS pmusim_tool DESTINATION ${CMAKE_INSTALL_LIBDIR}/${server_folder})
