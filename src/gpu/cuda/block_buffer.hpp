#include "gpu/memory_space.hpp"
