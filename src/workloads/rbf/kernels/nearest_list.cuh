#pragma once

#include <climits>
#include <cstdint>

#include "workloads/common/kernels/warp.cuh"

namespace gpuqual::rbf {

struct Candidate {
  double distance;  ///< The squared distance to the point.
  std::int32_t index;

  /// Returns false if either distance is NaN.
  __device__ bool operator<(const Candidate& other) const {
    return distance < other.distance || (distance == other.distance && index < other.index);
  }
};

/// A sentinel that sorts after every candidate at a finite distance, and before no candidate.
__device__ inline Candidate no_candidate() { return {INFINITY, -1}; }

/// The k nearest candidates seen so far, sorted, in shared memory. All lanes of a warp must make each call.
class NearestList {
 public:
  __device__ NearestList(double* distances, std::int32_t* indices, int k)
      : distances_(distances), indices_(indices), k_(k) {
    for (int place = lane(); place < k; place += warp_size) put(place, no_candidate());
    __syncwarp();
  }

  __device__ bool would_take(const Candidate& candidate) const { return candidate < last_; }

  /// Each lane offers one candidate.
  __device__ void offer(const Candidate& candidate) {
    const bool taken = would_take(candidate);
    const unsigned takers = __ballot_sync(all_lanes, taken);
    if (takers == 0) return;
    const int rank = rank_among(takers, candidate);
    const int place = taken ? place_in_list(candidate) + rank : INT_MAX;
    filled_ = min(filled_ + __popc(takers), k_);
    open_places(place);
    if (place < k_) put(place, candidate);
    __syncwarp();
    last_ = get(k_ - 1);
  }

  __device__ void write_to(std::int32_t* row) const {
    for (int place = lane(); place < k_; place += warp_size) row[place] = indices_[place];
  }

 private:
  __device__ Candidate get(int place) const { return {distances_[place], indices_[place]}; }

  __device__ void put(int place, const Candidate& candidate) {
    distances_[place] = candidate.distance;
    indices_[place] = candidate.index;
  }

  __device__ static int rank_among(unsigned takers, const Candidate& candidate) {
    int rank = 0;
    for (; takers != 0; takers &= takers - 1) {
      const int other = __ffs(takers) - 1;
      rank += Candidate{__shfl_sync(all_lanes, candidate.distance, other),
                        __shfl_sync(all_lanes, candidate.index, other)} < candidate;
    }
    return rank;
  }

  __device__ int place_in_list(const Candidate& candidate) const {
    int place = 0;
    for (int step = filled_ == 0 ? 0 : 1 << (31 - __clz(filled_)); step > 0; step /= 2) {
      if (place + step <= filled_ && get(place + step - 1) < candidate) place += step;
    }
    return place;
  }

  /// Shifts entries towards the end of the list, the last ones first, until each lane's `place` is free.
  __device__ void open_places(int place) {
    for (int first = (filled_ - 1) / warp_size * warp_size;; first -= warp_size) {
      const bool here = place >= first && place - first < warp_size;
      const unsigned holes = warp_or(here ? 1U << (place - first) : 0);
      const int holes_below = __popc(__ballot_sync(all_lanes, place < first));
      const int to = first + lane();
      const bool moves = to < filled_ && (holes >> lane() & 1U) == 0;
      const auto entry = get(moves ? to - holes_below - __popc(holes & ((1U << lane()) - 1)) : 0);
      __syncwarp();
      if (moves) put(to, entry);
      if (holes_below == 0) return;
    }
  }

  double* distances_;
  std::int32_t* indices_;
  int k_;
  int filled_ = 0;
  Candidate last_ = no_candidate();
};

}  // namespace gpuqual::rbf
