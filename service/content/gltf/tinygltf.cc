// Its writer uses this without including it.
#include <fstream>

#define TINYGLTF_IMPLEMENTATION
#include "service/content/gltf/tinygltf.h"
