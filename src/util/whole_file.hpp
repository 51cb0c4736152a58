#include "util/files.hpp"
