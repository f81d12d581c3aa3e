# The public C++ API. The layers are inside it and hidden, so a program that uses it needs none of their headers.
add_library(earmark_library SHARED session.cpp)
target_include_directories(earmark_library PUBLIC "$<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>" "$<INSTALL_INTERFACE:include>")
target_compile_features(earmark_library PUBLIC cxx_std_23)
target_link_libraries(earmark_library PRIVATE earmark_api)
target_link_options(earmark_library PRIVATE "LINKER:--exclude-libs,ALL")
set_target_properties(earmark_library PROPERTIES OUTPUT_NAME earmark EXPORT_NAME earmark
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR})

include(CMakePackageConfigHelpers)
write_basic_package_version_file(earmark-config-version.cmake COMPATIBILITY SameMinorVersion)
install(TARGETS earmark_library EXPORT earmark)
install(EXPORT earmark NAMESPACE earmark:: FILE earmark-config.cmake DESTINATION lib/cmake/earmark)
install(FILES "${CMAKE_CURRENT_BINARY_DIR}/earmark-config-version.cmake" DESTINATION lib/cmake/earmark)
install(DIRECTORY "${PROJECT_SOURCE_DIR}/include/earmark" TYPE INCLUDE)
