#include "util/parallel.hpp"
