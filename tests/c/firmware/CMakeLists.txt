# The firmware has a folder of its own, and only its target has the core's flags.
add_executable(firmware ../startup.c ../samples.c)
target_compile_options(firmware PRIVATE ${CORE})
target_link_options(firmware PRIVATE ${CORE})
target_include_directories(firmware PRIVATE "${EXPORTS}")
target_link_libraries(firmware PRIVATE digits sensor)
