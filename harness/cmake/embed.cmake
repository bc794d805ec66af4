# Writes OUTPUT, the source file behind pmusim_embed().
set(entries "")
foreach(path IN LISTS PATHS)
  file(RELATIVE_PATH name ${BASE} ${path})
  file(READ ${path} text)
  string(APPEND entries "      {\"${name}\", R\"embedded(${text})embedded\"},\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"harness/support/embedded_file.h\"
namespace pmusim {
std::span<const EmbeddedFile> ${FUNCTION}() {
  static const EmbeddedFile files[] = {
${entries}  };
  return files;
}
}
")
