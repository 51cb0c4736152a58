#include "gpu/nvml.hpp"
