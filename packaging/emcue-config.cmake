# find_package(emcue) gives the targets emcue::mqm and, for client connections only, emcue::mqic.

get_filename_component(_emcue_here "${CMAKE_CURRENT_LIST_DIR}" REALPATH) # the .deb links to this folder
get_filename_component(emcue_PREFIX "${_emcue_here}/../../.." ABSOLUTE)

foreach(_emcue_name mqm mqic)
  if(NOT TARGET emcue::${_emcue_name})
    add_library(emcue::${_emcue_name} SHARED IMPORTED)
    set_target_properties(emcue::${_emcue_name} PROPERTIES
      IMPORTED_LOCATION "${emcue_PREFIX}/lib64/lib${_emcue_name}_r.so"
      IMPORTED_SONAME "lib${_emcue_name}_r.so"
      INTERFACE_INCLUDE_DIRECTORIES "${emcue_PREFIX}/inc")
  endif()
endforeach()
unset(_emcue_here)
unset(_emcue_name)
