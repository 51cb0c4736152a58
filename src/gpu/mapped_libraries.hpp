#include "gpu/vendor_library.hpp"
