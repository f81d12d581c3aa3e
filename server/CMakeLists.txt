file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_library(earmark_server STATIC ${sources})
target_include_directories(earmark_server PUBLIC "${PROJECT_SOURCE_DIR}" PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
target_link_libraries(earmark_server PUBLIC earmark_api PRIVATE OpenSSL::SSL)

# Beast takes long to compile, and seldom needs to again.
set_source_files_properties(transport.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

file(GLOB pages CONFIGURE_DEPENDS web/*.html web/*.css web/*.js web/*.svg openapi.json)
foreach(page IN LISTS pages)
  cmake_path(GET page FILENAME name)
  string(MAKE_C_IDENTIFIER "web_${name}" symbol)
  string(APPEND embeds "EARMARK_EMBED(${symbol}, \"${page}\")\n")
  string(APPEND table "{\"/${name}\", ${symbol}()}, ")
endforeach()
file(CONFIGURE OUTPUT pages.inc CONTENT "${embeds}#define EARMARK_PAGES ${table}\n")
earmark_embeds(pages.cpp ${pages})
