add_executable(earmark main.cpp audit_command.cpp command_line.cpp render.cpp render_audit.cpp terminal.cpp
  training_commands.cpp)
target_compile_definitions(earmark PRIVATE EARMARK_VERSION="${PROJECT_VERSION}")
target_link_libraries(earmark PRIVATE earmark_api)
set_target_properties(earmark PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
install(TARGETS earmark)
