# Includes an export's CMakeLists.txt as a script, as ESP-IDF's first pass does, and prints what
# that registers. With ZEPHYR_CURRENT_MODULE_DIR set, it stands in for Zephyr.
macro(idf_component_register)
  message(STATUS "component ${ARGV}")
  return()
endmacro()
foreach(call zephyr_include_directories zephyr_library zephyr_library_sources zephyr_library_import)
  cmake_language(EVAL CODE "function(${call})\n message(STATUS \"${call} \${ARGV}\")\n endfunction()")
endforeach()
set(COMPONENT_DIR "${EXPORT}")
include("${EXPORT}/CMakeLists.txt")
