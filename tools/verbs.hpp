#pragma once

#include "runner/request.hpp"

// Each returns the exit status.
namespace gpuqual {

int run_verb(const Request& given);
int list_verb(const Request& request);
int doctor_verb(const Request& request);

}  // namespace gpuqual
