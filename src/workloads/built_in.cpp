#include "workloads/built_in.hpp"

#include "workloads/contract/family.hpp"
#include "workloads/dense/family.hpp"
#include "workloads/fft/family.hpp"
#include "workloads/machine/family.hpp"
#include "workloads/ramp/family.hpp"
#include "workloads/rbf/family.hpp"
#include "workloads/windows/family.hpp"

namespace gpuqual {

void add_built_in_families(Families& families) {
  families.add("contract", contract::make_case);
  families.add("dense", dense::make_case);
  families.add("fft", fft::make_case);
  families.add("machine", machine::make_case);
  families.add("ramp", ramp::testbed::make_case);
  families.add("rbf", rbf::testbed::make_case);
  families.add("windows", windows::testbed::make_case);
}

}  // namespace gpuqual
