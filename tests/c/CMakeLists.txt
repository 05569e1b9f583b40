# A firmware that takes two exported models as their CMakeLists.txt says. It enables no assembly,
# and only its own target has the core's flags.
cmake_minimum_required(VERSION 3.13)
project(firmware C)
add_subdirectory("${EXPORTS}/digits" digits)
add_subdirectory("${EXPORTS}/sensor" sensor)
add_executable(firmware startup.c samples.c)
target_compile_options(firmware PRIVATE ${CORE})
target_link_options(firmware PRIVATE ${CORE})
target_include_directories(firmware PRIVATE "${EXPORTS}")
target_link_libraries(firmware PRIVATE digits sensor)
