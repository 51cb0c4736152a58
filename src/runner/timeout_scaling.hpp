#include "runner/queries.hpp"
