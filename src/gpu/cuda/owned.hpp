#include "gpu/cuda/runtime.hpp"
