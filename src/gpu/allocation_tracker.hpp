#include "gpu/meter.hpp"
