# The Debian package that `cpack` makes.

set(CPACK_GENERATOR DEB)
set(CPACK_PACKAGE_CONTACT "The pmusim maintainers")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "run the Linux perf driver on a model of the x86 PMU")
set(CPACK_PACKAGE_DESCRIPTION
"pmusim runs the real, unmodified perf driver against a SystemC model of Intel
and AMD performance-monitoring hardware, and checks its counts and samples
against the true ones. It needs no PMU and no virtual machine.

The package holds no kernel code. pmusim fetches a kernel's source, or takes
the user's own tree, and compiles the driver into a cache.")
set(CPACK_STRIP_FILES ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
    OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS_POLICY ">=")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "git")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "bash-completion, bzip2, gdb, libsystemc-dev, pkgconf, zstd")

# Besides its libraries, pmusim needs what it builds a driver image with.
set(packages ${PROJECT_SOURCE_DIR}/.ci/packages.sh)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${packages})
file(STRINGS ${packages} needs REGEX "^images ")
list(TRANSFORM needs REPLACE "^images ([^ ]+).*" "\\1")
list(JOIN needs ", " CPACK_DEBIAN_PACKAGE_DEPENDS)

# Naming the one component spares install_manifest.txt, which may be of a real installation.
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} ${PROJECT_NAME} Unspecified /)
set(CPACK_SOURCE_GENERATOR "")
include(CPack)
