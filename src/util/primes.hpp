#include "util/numeric.hpp"
