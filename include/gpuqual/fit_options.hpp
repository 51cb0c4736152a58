#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "gpuqual/description.hpp"

namespace gpuqual {

/// Tells `gpuqual fit` how a case's id can be changed so that the work needs less memory or time. `fit` measures each
/// id that results, and ignores any that the family rejects. Leave out the members that do not apply.
struct FitOptions {
  std::string batch;                 ///< The option that counts independent pieces of work, such as "batch".
  std::uint64_t batch_size = 1;      ///< The value of that option in this case, even if it is the default.
  std::string inplace;               ///< The flag that makes the output overwrite the input.
  std::vector<std::string> methods;  ///< The ids of cases that compute the same result by other methods.
  std::vector<std::string> budgets;  ///< The options that limit the workspace, in bytes.
  /// The option that keeps the data on the host, such as "impl=staged". `fit` assumes that this uses a workspace of
  /// 256 MiB, and lowers that with the first of `budgets` if memory is short.
  std::string staged;
};

/// Call this in `Case::describe`. The options are carried in traits whose names start with "fit.", because compiled
/// plugins depend on the layout of `Description`. The registry removes those traits, so no run records them.
inline void set_fit_options(Description& description, const FitOptions& options) {
  auto& traits = description.traits;
  traits["fit.batch"] = options.batch;
  traits["fit.batch_size"] = std::to_string(options.batch_size);
  traits["fit.inplace"] = options.inplace;
  traits["fit.staged"] = options.staged;
  for (const auto& id : options.methods) traits["fit.methods"] += id + ' ';
  for (const auto& key : options.budgets) traits["fit.budgets"] += key + ' ';
}

}  // namespace gpuqual
