# Writes a digest of the C++ in ROOT to the source file OUTPUT. pyrandis/_build.py compares it with
# the sources of a clone.
file(GLOB_RECURSE paths ${ROOT}/cpp/include/*.hpp ${ROOT}/bindings/*.[ch]pp)
foreach(path IN LISTS paths)
  file(SHA256 ${path} digest)
  list(APPEND digests ${digest})
endforeach()
list(SORT digests)
string(JOIN "" all ${digests})
string(SHA256 digest ${all})
file(CONFIGURE OUTPUT ${OUTPUT}
  CONTENT "namespace pyrandis::bindings { const char* source_digest() { return \"${digest}\"; } }\n")
