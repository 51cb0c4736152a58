#pragma once

#include <memory>
#include <string>

#include "gpuqual/workload.hpp"
#include "workloads/contract/cases/params.hpp"

namespace gpuqual::contract {

std::unique_ptr<Case> make_contract_case(const ContractParams& params, const Description& description,
                                         const std::string& id);

}  // namespace gpuqual::contract
