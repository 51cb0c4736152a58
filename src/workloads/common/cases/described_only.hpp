#include "workloads/common/cases/family_helpers.hpp"
