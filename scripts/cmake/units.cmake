# welkin_unit(LIST NAME PATH...) appends to LIST the files that compile these sources and folders,
# less the sources that an earlier unit has taken.
#
# Most of the time for one source goes on headers, and Highway's are read once for each SIMD target.
# So with WELKIN_UNITY all are included by one generated file, and names in unnamed namespaces must
# be unique within it. Kernels are included once for each target, and the rest once.
function(welkin_unit list name)
  list(TRANSFORM ARGN APPEND "/*.cpp" REGEX "^[^.]*$" OUTPUT_VARIABLE patterns)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${patterns})
  get_property(taken DIRECTORY PROPERTY WELKIN_TAKEN_SOURCES)
  list(REMOVE_ITEM files ${taken})
  set_property(DIRECTORY APPEND PROPERTY WELKIN_TAKEN_SOURCES ${files})
  if(NOT WELKIN_UNITY OR NOT files)
    set(${list} ${${list}} ${files} PARENT_SCOPE)
    return()
  endif()
  set(kernels "")
  set(plain "")
  set(formulas "")
  foreach(file IN LISTS files)
    file(STRINGS "${file}" is_kernel REGEX "^#include <hwy/foreach_target.h>")
    if(is_kernel)
      string(APPEND kernels "#include \"${file}\"\n")
    else()
      string(APPEND plain "#include \"${file}\"\n")
      # The guard of an -inl.h header works only if the header is read for every target.
      file(STRINGS "${file}" headers REGEX "^#include \".*-inl.h\"")
      foreach(header IN LISTS headers)
        string(APPEND formulas "${header}\n")
      endforeach()
    endif()
  endforeach()
  set(unit "${CMAKE_CURRENT_BINARY_DIR}/${name}_unit.cpp")
  set(text "${plain}")
  if(kernels)
    # Each kernel names itself as the file to repeat, so the unit takes that back after them.
    set(repeat "#undef HWY_TARGET_INCLUDE\n#define HWY_TARGET_INCLUDE \"${unit}\"\n")
    string(CONCAT text "${repeat}#include <hwy/foreach_target.h>\n${kernels}${repeat}${formulas}"
      "#if HWY_ONCE\n${plain}#endif\n")
  endif()
  file(CONFIGURE OUTPUT "${unit}" CONTENT "@text@" @ONLY)
  set(${list} ${${list}} "${unit}" PARENT_SCOPE)
endfunction()
