#include "gpu/cuda/cufft_extras.hpp"
