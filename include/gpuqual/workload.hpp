#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include "gpuqual/buffer.hpp"
#include "gpuqual/case_id.hpp"
#include "gpuqual/description.hpp"
#include "gpuqual/errors.hpp"
#include "gpuqual/random.hpp"
#include "gpuqual/verification.hpp"

struct CUstream_st;

namespace gpuqual {

/// The same type as `cudaStream_t`. It is null for a case that runs on the host.
using Stream = CUstream_st*;

struct Plan {
  std::optional<std::uint64_t> reported_bytes;  ///< The device work area that the library says it needs.
};

/// One piece of work to check and time. Most kernels need only the shorter form in gpuqual/workload_builder.hpp. The
/// harness calls
///
///     describe, allocate, { plan, { fill, launch, verify }..., release }...
///
/// and does the seeding, poisoning, synchronising, timing and memory measurement between the calls. After an exception
/// it destroys the case without calling `release`, so whatever `plan` makes needs an RAII owner.
class Case {
 public:
  virtual ~Case() = default;

  /// Like the constructor, this must be quick and must not use CUDA.
  [[nodiscard]] virtual Description describe() const = 0;
  virtual void allocate(Buffers& buffers) = 0;
  /// Prepares what launches share, such as a library's plan, and may overwrite the buffers. The first call may add
  /// scratch buffers whose size is known only from the plan.
  virtual Plan plan(Stream /*stream*/) { return {}; }
  /// Writes every input. The values must depend on `seed` alone.
  virtual void fill(Seed seed, Stream stream) = 0;
  /// Does the work that is timed. On the GPU it only enqueues the work, unless the description says `host_driven`.
  virtual void launch(Stream stream) = 0;
  /// Checks the output of the launch that followed `fill(seed)`.
  virtual Verification verify(Seed seed, Stream stream) = 0;
  /// Undoes `plan`.
  virtual void release() {}
};

/// A case that also derives from this promises that all its buffers are on the device, and that `fill` and `launch`
/// touch them only in the order of their stream. The harness then waits for the GPU less often, which matters to
/// thousands of small cases in parallel workers.
struct StreamOrdered {};

/// A function that reads an id of one family and makes its case.
using Workload = std::function<std::unique_ptr<Case>(CaseId&)>;

/// The registry that a plugin adds its families to.
class Families {
 public:
  virtual ~Families() = default;

  /// The name of a plugin's family must contain a dot, as in "acme.blur".
  virtual void add(const std::string& name, Workload workload) = 0;
};

inline constexpr int plugin_interface_version = 1;

}  // namespace gpuqual

/// A plugin defines both functions, unless it uses only GPUQUAL_WORKLOAD. The first returns
/// `gpuqual::plugin_interface_version`.
extern "C" [[gnu::visibility("default")]] int gpuqual_plugin_version();
extern "C" [[gnu::visibility("default")]] void gpuqual_plugin_register(gpuqual::Families& families);
