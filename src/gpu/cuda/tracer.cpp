#include "gpu/cuda/tracer.hpp"

#include <cupti.h>
#include <fmt/format.h>

#include <array>
#include <mutex>

#include "gpu/cuda/array_size.hpp"
#include "gpu/cuda/cuda_spaces.hpp"
#include "gpu/meter.hpp"
#include "gpu/vendor_library.hpp"
#include "gpuqual/errors.hpp"

namespace gpuqual {
namespace {

/// The allocation or release that one driver call requested.
struct Event {
  bool frees = false;
  std::uint64_t key = 0;  // the address or handle; set only if the call succeeded
  std::uint64_t bytes = 0;
};

template <class Parameters>
Event allocation(const void* parameters, bool succeeded) {
  const auto& call = *static_cast<const Parameters*>(parameters);
  return {.key = succeeded ? *call.dptr : 0, .bytes = call.bytesize};
}

template <class Parameters>
Event release(const void* parameters, bool /*succeeded*/) {
  return {.frees = true, .key = static_cast<const Parameters*>(parameters)->dptr};
}

Event pitched_allocation(const void* parameters, bool succeeded) {
  const auto& call = *static_cast<const cuMemAllocPitch_v2_params*>(parameters);
  return {.key = succeeded ? *call.dptr : 0, .bytes = (succeeded ? *call.pPitch : call.WidthInBytes) * call.Height};
}

Event physical_allocation(const void* parameters, bool succeeded) {
  const auto& call = *static_cast<const cuMemCreate_params*>(parameters);
  const bool on_device = call.prop != nullptr && call.prop->location.type == CU_MEM_LOCATION_TYPE_DEVICE;
  return {.key = succeeded ? *call.handle : 0, .bytes = on_device ? call.size : 0};
}

Event physical_release(const void* parameters, bool /*succeeded*/) {
  return {.frees = true, .key = static_cast<const cuMemRelease_params*>(parameters)->handle};
}

template <class Handle>
std::uint64_t key_of(Handle* handle) {
  return reinterpret_cast<std::uintptr_t>(handle);
}

/// A call that failed for a reason other than memory may have been passed null pointers.
template <class Handle>
Event array_event(const Handle* handle, const CUDA_ARRAY3D_DESCRIPTOR* array, unsigned levels, bool succeeded) {
  return {.key = succeeded ? key_of(*handle) : 0, .bytes = array == nullptr ? 0 : array_bytes(*array, levels)};
}

Event array_2d_allocation(const void* parameters, bool succeeded) {
  const auto& call = *static_cast<const cuArrayCreate_v2_params*>(parameters);
  if (call.pAllocateArray == nullptr) return {};
  const auto& flat = *call.pAllocateArray;
  const CUDA_ARRAY3D_DESCRIPTOR array{.Width = flat.Width,
                                      .Height = flat.Height,
                                      .Depth = 0,
                                      .Format = flat.Format,
                                      .NumChannels = flat.NumChannels,
                                      .Flags = 0};
  return array_event(call.pHandle, &array, 1, succeeded);
}

Event array_3d_allocation(const void* parameters, bool succeeded) {
  const auto& call = *static_cast<const cuArray3DCreate_v2_params*>(parameters);
  return array_event(call.pHandle, call.pAllocateArray, 1, succeeded);
}

Event mipmap_allocation(const void* parameters, bool succeeded) {
  const auto& call = *static_cast<const cuMipmappedArrayCreate_params*>(parameters);
  return array_event(call.pHandle, call.pMipmappedArrayDesc, call.numMipmapLevels, succeeded);
}

Event array_release(const void* parameters, bool /*succeeded*/) {
  return {.frees = true, .key = key_of(static_cast<const cuArrayDestroy_params*>(parameters)->hArray)};
}

Event mipmap_release(const void* parameters, bool /*succeeded*/) {
  return {.frees = true,
          .key = key_of(static_cast<const cuMipmappedArrayDestroy_params*>(parameters)->hMipmappedArray)};
}

/// A graph's memory is counted from when its allocation node is added until its free node is added. This matches a
/// graph that is captured from a stream.
Event graph_allocation(const void* parameters, bool succeeded) {
  if (!succeeded) return {};
  const auto& node = *static_cast<const cuGraphAddMemAllocNode_params*>(parameters)->nodeParams;
  return {.key = node.dptr, .bytes = node.bytesize};
}

#if CUDA_VERSION >= 12020
template <class Parameters>
Event graph_node(const void* parameters, bool succeeded) {
  if (!succeeded) return {};
  const auto& node = *static_cast<const Parameters*>(parameters)->nodeParams;
  if (node.type == CU_GRAPH_NODE_TYPE_MEM_FREE) return {.frees = true, .key = node.free.dptr};
  if (node.type == CU_GRAPH_NODE_TYPE_MEM_ALLOC) return {.key = node.alloc.dptr, .bytes = node.alloc.bytesize};
  return {};
}
#endif

/// Loading code also takes GPU memory, but the driver does not say how much. These calls are traced only to detect when
/// they run out of memory.
Event loading(const void* /*parameters*/, bool /*succeeded*/) { return {}; }

struct TracedCall {
  CUpti_CallbackId id;
  Event (*read)(const void* parameters, bool succeeded);
};

constexpr auto traced_calls = std::to_array<TracedCall>({
    {CUPTI_DRIVER_TRACE_CBID_cuMemAlloc_v2, allocation<cuMemAlloc_v2_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuMemAllocPitch_v2, pitched_allocation},
    {CUPTI_DRIVER_TRACE_CBID_cuMemAllocAsync, allocation<cuMemAllocAsync_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuMemAllocAsync_ptsz, allocation<cuMemAllocAsync_ptsz_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuMemAllocFromPoolAsync, allocation<cuMemAllocFromPoolAsync_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuMemAllocFromPoolAsync_ptsz, allocation<cuMemAllocFromPoolAsync_ptsz_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuMemCreate, physical_allocation},
    {CUPTI_DRIVER_TRACE_CBID_cuMemAllocManaged, allocation<cuMemAllocManaged_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuArrayCreate_v2, array_2d_allocation},
    {CUPTI_DRIVER_TRACE_CBID_cuArray3DCreate_v2, array_3d_allocation},
    {CUPTI_DRIVER_TRACE_CBID_cuMipmappedArrayCreate, mipmap_allocation},
    {CUPTI_DRIVER_TRACE_CBID_cuGraphAddMemAllocNode, graph_allocation},
#if CUDA_VERSION >= 12020
    {CUPTI_DRIVER_TRACE_CBID_cuGraphAddNode, graph_node<cuGraphAddNode_params>},
#endif
#if CUDA_VERSION >= 12030
    {CUPTI_DRIVER_TRACE_CBID_cuGraphAddNode_v2, graph_node<cuGraphAddNode_v2_params>},
#endif
    {CUPTI_DRIVER_TRACE_CBID_cuMemFree_v2, release<cuMemFree_v2_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync, release<cuMemFreeAsync_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuMemFreeAsync_ptsz, release<cuMemFreeAsync_ptsz_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuMemRelease, physical_release},
    {CUPTI_DRIVER_TRACE_CBID_cuArrayDestroy, array_release},
    {CUPTI_DRIVER_TRACE_CBID_cuMipmappedArrayDestroy, mipmap_release},
    {CUPTI_DRIVER_TRACE_CBID_cuGraphAddMemFreeNode, release<cuGraphAddMemFreeNode_params>},
    {CUPTI_DRIVER_TRACE_CBID_cuModuleLoadData, loading},
    {CUPTI_DRIVER_TRACE_CBID_cuModuleLoadDataEx, loading},
    {CUPTI_DRIVER_TRACE_CBID_cuModuleGetFunction, loading},
    {CUPTI_DRIVER_TRACE_CBID_cuLibraryLoadData, loading},
    {CUPTI_DRIVER_TRACE_CBID_cuLibraryGetModule, loading},
    {CUPTI_DRIVER_TRACE_CBID_cuKernelGetFunction, loading},
    {CUPTI_DRIVER_TRACE_CBID_cuFuncGetAttribute, loading},
    {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernel, loading},
    {CUPTI_DRIVER_TRACE_CBID_cuLaunchKernelEx, loading},
});

void record_call(AllocationTracker& tracker, const TracedCall& call, const CUpti_CallbackData& data) {
  const auto result = *static_cast<const CUresult*>(data.functionReturnValue);
  const auto event = call.read(data.functionParams, result == CUDA_SUCCESS);
  if (result == CUDA_ERROR_OUT_OF_MEMORY) tracker.allocation_failed(event.bytes);
  if (result != CUDA_SUCCESS) return;
  if (event.frees) {
    tracker.freed(event.key);
  } else if (event.bytes > 0) {
    tracker.allocated(event.key, event.bytes);
  }
}

}  // namespace

struct Tracer::Subscription {
  Subscription() {
    // CUPTI is not under test, so use the copy that matches the headers, whatever `--toolkit` says.
    const auto library = load_default_library("cupti", CUDA_VERSION / 1000);
    decltype(&cuptiSubscribe) subscribe = nullptr;
    library.bind(subscribe, "cuptiSubscribe");
    library.bind(unsubscribe, "cuptiUnsubscribe");
    library.bind(enable_callback, "cuptiEnableCallback");
    library.bind(result_string, "cuptiGetResultString");
    require(subscribe(&handle, on_call, this));
  }
  ~Subscription() { unsubscribe(handle); }
  Subscription(const Subscription&) = delete;
  Subscription& operator=(const Subscription&) = delete;

  void require(CUptiResult result) const {
    if (result == CUPTI_SUCCESS) return;
    const char* text = "an unknown status";
    result_string(result, &text);
    throw Error(fmt::format("CUPTI returned {}; it allows one subscriber, so a profiler may be using it", text));
  }

  /// Sends later events to `target`, or disables the callbacks if it is null.
  CUptiResult report_to(AllocationTracker* target) {
    {
      const std::scoped_lock lock(mutex);
      tracker = target;
    }
    for (const auto& call : traced_calls) {
      const auto result = enable_callback(target == nullptr ? 0 : 1, handle, CUPTI_CB_DOMAIN_DRIVER_API, call.id);
      // A CUPTI that is older than the headers does not know the newest calls.
      if (result != CUPTI_SUCCESS && result != CUPTI_ERROR_INVALID_PARAMETER) return result;
    }
    return CUPTI_SUCCESS;
  }

  static void CUPTIAPI on_call(void* self, CUpti_CallbackDomain domain, CUpti_CallbackId id, const void* details) {
    const auto& data = *static_cast<const CUpti_CallbackData*>(details);
    if (domain != CUPTI_CB_DOMAIN_DRIVER_API || data.callbackSite != CUPTI_API_EXIT) return;
    auto& subscription = *static_cast<Subscription*>(self);
    const std::scoped_lock lock(subscription.mutex);
    for (const auto& call : traced_calls) {
      if (call.id == id && subscription.tracker != nullptr) record_call(*subscription.tracker, call, data);
    }
  }

  decltype(&cuptiUnsubscribe) unsubscribe = nullptr;
  decltype(&cuptiEnableCallback) enable_callback = nullptr;
  decltype(&cuptiGetResultString) result_string = nullptr;
  CUpti_SubscriberHandle handle = nullptr;
  std::mutex mutex;
  AllocationTracker* tracker = nullptr;
};

namespace {

class TracedMeter final : public AllocationTracker {
 public:
  explicit TracedMeter(Tracer::Subscription& subscription) : subscription_(subscription) {
    const auto result = subscription_.report_to(this);
    if (result != CUPTI_SUCCESS) subscription_.report_to(nullptr);
    subscription_.require(result);
  }
  ~TracedMeter() override { subscription_.report_to(nullptr); }

 private:
  Tracer::Subscription& subscription_;
};

}  // namespace

Tracer::Tracer() : subscription_(std::make_unique<Subscription>()) {
  constexpr std::int64_t test_bytes = 4096;
  const auto meter = start_meter();
  meter->count(true);
  allocate_device_block(test_bytes).reset();
  if (meter->take_peak_bytes() != test_bytes || meter->level_bytes() != 0) {
    throw Error("CUPTI did not report a test allocation; a profiler may have taken its callbacks");
  }
}

Tracer::~Tracer() = default;

std::unique_ptr<Meter> Tracer::start_meter() { return std::make_unique<TracedMeter>(*subscription_); }

}  // namespace gpuqual
