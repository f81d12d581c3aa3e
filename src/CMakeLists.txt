# One library per folder. A folder includes only folders that come before it here; tools/check_layers.py checks that.
function(earmark_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "" "" "USES;LIBRARIES")
  file(GLOB sources CONFIGURE_DEPENDS "${folder}/*.cpp")
  list(FILTER sources EXCLUDE REGEX "neural/embedded.cpp$")
  list(TRANSFORM layer_USES PREPEND earmark_)
  add_library(earmark_${folder} STATIC ${sources})
  target_include_directories(earmark_${folder} PUBLIC "${CMAKE_CURRENT_SOURCE_DIR}")
  target_link_libraries(earmark_${folder} PUBLIC ${layer_USES} ${layer_LIBRARIES})
endfunction()

earmark_layer(base LIBRARIES fmt::fmt nlohmann_json::nlohmann_json OpenSSL::Crypto PkgConfig::utf8proc Threads::Threads)
# The distributions' oneDNN threads with GCC's OpenMP, whichever compiler builds this.
earmark_layer(math USES base LIBRARIES PkgConfig::highway Eigen3::Eigen ${DNNL_LIBRARY} gomp)
earmark_layer(data USES math LIBRARIES ZLIB::ZLIB)
earmark_layer(audio USES data LIBRARIES PkgConfig::ffmpeg)
earmark_layer(text USES data LIBRARIES PkgConfig::re2)
earmark_layer(features USES audio)
earmark_layer(neural USES features LIBRARIES PkgConfig::zip)
earmark_layer(models USES math LIBRARIES ${SVM_LIBRARY})
earmark_layer(scoring USES data)
earmark_layer(audit USES scoring)
earmark_layer(store USES audio LIBRARIES SQLite3::SQLite3)
earmark_layer(words USES text models scoring)
earmark_layer(hearing USES weights text LIBRARIES PkgConfig::curl)
earmark_layer(recognizers USES hearing words)
earmark_layer(training USES recognizers)
earmark_layer(studies USES recognizers audit)
earmark_layer(decisions USES studies)
earmark_layer(report USES studies  LIBRARIES PkgConfig::ffmpeg)
earmark_layer(api USES decisions store report training)

# Kernels keep vectors in arrays, which SVE's and RVV's sizeless vectors forbid. AVX3_DL and its heirs add nothing here.
target_compile_definitions(earmark_math PRIVATE
  "HWY_DISABLED_TARGETS=(HWY_SVE|HWY_SVE2|HWY_SVE_256|HWY_SVE2_128|HWY_RVV|HWY_SSSE3|(HWY_AVX3-1))")

# Highway includes each of these once more for every instruction set.
file(GLOB kernels CONFIGURE_DEPENDS math/*_kernel*.cpp)
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# Their loops over millions of trials or tokens call functions that position-independent code would otherwise not inline.
foreach(folder data audit text words)
  target_compile_options(earmark_${folder} PRIVATE -fno-semantic-interposition)
endforeach()

# The sanitizers' build is not optimized, which would leave these too slow to test.
foreach(folder base math audio features neural models scoring)
  target_compile_options(earmark_${folder} PRIVATE $<$<CONFIG:Sanitize>:-O2>)
endforeach()

# Apart from earmark_neural, because the tool that packs these weights links that.
add_library(earmark_weights STATIC neural/embedded.cpp)
target_link_libraries(earmark_weights PUBLIC earmark_neural)
target_compile_definitions(earmark_weights PRIVATE
  EARMARK_GE2E_WEIGHTS="${GE2E_WEIGHTS}" EARMARK_SILERO_WEIGHTS="${SILERO_WEIGHTS}")
add_dependencies(earmark_weights ge2e_weights)

# Compiles `source` again when a file that it embeds changes. The hash changes the command line, which is all that a
# compiler cache would notice.
function(earmark_embeds source)
  foreach(file IN LISTS ARGN)
    file(SHA256 "${file}" hash)
    string(APPEND hashes ${hash})
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
  endforeach()
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS "-frandom-seed=${hashes}")
endfunction()

set(shipped "${PROJECT_SOURCE_DIR}/models")
target_compile_definitions(earmark_recognizers PRIVATE EARMARK_SHIPPED_MODELS="${shipped}")
file(GLOB shipped_files CONFIGURE_DEPENDS "${shipped}/*.earmark")
earmark_embeds(recognizers/shipped.cpp ${shipped_files})

target_compile_definitions(earmark_text PRIVATE EARMARK_KEY_LISTS="${shipped}/key-lists")
file(GLOB key_lists CONFIGURE_DEPENDS "${shipped}/key-lists/*.keys")
earmark_embeds(text/key_list.cpp ${key_lists})

set(assets "${CMAKE_CURRENT_SOURCE_DIR}/report")
target_compile_definitions(earmark_report PRIVATE EARMARK_REPORT_ASSETS="${assets}")
earmark_embeds(report/document.cpp "${assets}/page.css" "${assets}/page.js")
