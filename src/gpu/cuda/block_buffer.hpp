#include "gpu/cuda/cuda_spaces.hpp"
