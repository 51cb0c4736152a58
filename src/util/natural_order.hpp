#include "util/text.hpp"
