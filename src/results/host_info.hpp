#include "results/machine.hpp"
