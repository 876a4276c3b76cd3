# The tests replay what the fuzzers found, so they link this too. It reads files with the runtime's private parser.
add_library(amble_uses STATIC tensor_file.cpp use_gestures.cpp use_model.cpp use_partner.cpp use_poser.cpp)
target_include_directories(amble_uses PUBLIC . ../src)
target_compile_features(amble_uses PUBLIC cxx_std_17)
target_link_libraries(amble_uses PUBLIC amble)

if(AMBLE_FUZZ)
  # The mutation knows which numbers matter, so tracing comparisons would only slow it.
  target_compile_options(amble PRIVATE -fsanitize=fuzzer-no-link -fno-sanitize-coverage=trace-cmp)
  # These two are plain arithmetic, and would take most of the time.
  set_source_files_properties(../src/base/checksum.cpp ../src/search/principal_axes.cpp DIRECTORY ..
                              PROPERTIES COMPILE_OPTIONS "-O2;-fno-sanitize=fuzzer-no-link,undefined")
  add_library(amble_mutation OBJECT mutation.cpp)
  target_link_libraries(amble_mutation PRIVATE amble_uses)
  foreach(kind model poser partner gestures)
    add_executable(fuzz_${kind} target.cpp)
    target_compile_definitions(fuzz_${kind} PRIVATE AMBLE_USE=use_${kind})
    target_link_libraries(fuzz_${kind} PRIVATE amble_mutation amble_uses)
    target_link_options(fuzz_${kind} PRIVATE -fsanitize=fuzzer)
  endforeach()
endif()
