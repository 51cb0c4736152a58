#include "workloads/fft/cases/measured_plan.hpp"
