file(GLOB sources CONFIGURE_DEPENDS *.cpp)
list(FILTER sources EXCLUDE REGEX "/main.cpp$")
add_library(earmark_cli STATIC ${sources})
target_link_libraries(earmark_cli PUBLIC earmark_server PRIVATE ${CMAKE_DL_LIBS})

add_executable(earmark main.cpp)
target_link_libraries(earmark PRIVATE earmark_cli)
set_target_properties(earmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS earmark)
