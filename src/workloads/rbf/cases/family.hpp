#pragma once

#include <memory>

#include "gpuqual/workload.hpp"

namespace gpuqual::rbf::testbed {

/// rbf/<search|solve|job|stream>/f64/<N[xN[xN]]>[/at=nodes][/budget=BYTES][/k=K][/nodes=LAYOUT][/points=P]
///     [/poly=constant|linear][/shape=S][/impl=NAME]
std::unique_ptr<Case> make_case(CaseId& id);

}  // namespace gpuqual::rbf::testbed

namespace gpuqual::rbf {
using testbed::make_case;
}
