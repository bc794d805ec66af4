# The functions that every folder's CMakeLists.txt is written in.

function(pmusim_compile_options target)
  target_compile_options(${target} PRIVATE -Wall -Wextra -Wshadow -Wno-missing-field-initializers
                                           $<$<BOOL:${PMUSIM_WERROR}>:-Werror>)
  # GCC 12 reports overlap in std::string concatenations that have none (GCC bug 105329).
  target_compile_options(${target} PRIVATE $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict>)
endfunction()

# pmusim_headers(TARGET SCOPE FOLDER...)
# Headers are included by their path from the top of the tree, but the top is on no include path.
# A target gets a folder of links to its own headers instead. So a file can include only what its
# target links to, and the direction of dependencies is that of the targets.
function(pmusim_headers target scope)
  set(links ${PROJECT_BINARY_DIR}/headers/${target})
  file(REMOVE_RECURSE ${links})
  list(TRANSFORM ARGN APPEND /*.h OUTPUT_VARIABLE patterns)
  file(GLOB headers CONFIGURE_DEPENDS ${patterns})
  foreach(header IN LISTS headers)
    file(RELATIVE_PATH name ${PROJECT_SOURCE_DIR} ${header})
    cmake_path(GET name PARENT_PATH folder)
    file(MAKE_DIRECTORY ${links}/${folder})
    file(CREATE_LINK ${header} ${links}/${name} SYMBOLIC)
  endforeach()
  target_include_directories(${target} ${scope} $<BUILD_INTERFACE:${links}>)
endfunction()

# pmusim_library(NAME [FOLDERS dir...] [PUBLIC lib...] [PRIVATE lib...])
# Makes pmusim_NAME of the files in this folder, or in FOLDERS. Its headers may include those of the
# PUBLIC libraries, and its .cpp files those of the PRIVATE ones too.
function(pmusim_library name)
  cmake_parse_arguments(arg "" "" "FOLDERS;PUBLIC;PRIVATE" ${ARGN})
  if(NOT arg_FOLDERS)
    set(arg_FOLDERS .)
  endif()
  list(TRANSFORM arg_FOLDERS APPEND /*.cpp OUTPUT_VARIABLE patterns)
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  add_library(pmusim_${name} STATIC ${sources})
  pmusim_headers(pmusim_${name} PUBLIC ${arg_FOLDERS})
  pmusim_compile_options(pmusim_${name})
  target_link_libraries(pmusim_${name} PUBLIC ${arg_PUBLIC} PRIVATE ${arg_PRIVATE})
endfunction()

# pmusim_tests(NAME [OWN_MAIN] [LIBRARIES lib...])
# Makes NAME_tests of the .cpp files in this folder's tests/. A test may include any header.
function(pmusim_tests name)
  cmake_parse_arguments(arg "OWN_MAIN" "" "LIBRARIES" ${ARGN})
  file(GLOB sources CONFIGURE_DEPENDS tests/*.cpp)
  if(NOT BUILD_TESTING OR NOT sources)
    return()
  endif()
  add_executable(${name}_tests ${sources})
  pmusim_compile_options(${name}_tests)
  target_include_directories(${name}_tests PRIVATE ${PROJECT_SOURCE_DIR})
  # Test code is large and runs once, so optimising it costs more than it saves.
  target_compile_options(${name}_tests PRIVATE -O0)
  target_compile_definitions(${name}_tests PRIVATE PMUSIM_SOURCE_DIR="${PROJECT_SOURCE_DIR}")
  target_link_libraries(${name}_tests PRIVATE ${arg_LIBRARIES} GTest::gmock)
  if(NOT arg_OWN_MAIN)
    target_link_libraries(${name}_tests PRIVATE GTest::gtest_main)
  endif()
  add_test(NAME ${name} COMMAND ${name}_tests --gtest_brief=1)
endfunction()

# pmusim_embed(TARGET FUNCTION BASE GLOB...)
# Compiles files into TARGET, so that the program needs nothing beside it. Defines
# `std::span<const pmusim::EmbeddedFile> pmusim::FUNCTION()`, with names relative to BASE.
function(pmusim_embed target function base)
  list(TRANSFORM ARGN PREPEND ${base}/)
  file(GLOB paths CONFIGURE_DEPENDS ${ARGN})
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${function}.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DFUNCTION=${function} -DBASE=${base} "-DPATHS=${paths}"
            -DOUTPUT=${output} -P ${script}
    DEPENDS ${paths} ${script}
    VERBATIM)
  target_sources(${target} PRIVATE ${output})
  set_source_files_properties(${output} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()
