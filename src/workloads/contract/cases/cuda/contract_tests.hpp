#pragma once

#include "workloads/contract/cases/cuda/test_context.hpp"

// Each runs one trial. docs/contract.md says what they are for.
namespace gpuqual::contract {

void try_leak(Bench& bench);
void try_exhaust(Bench& bench);

void try_neighbours(Bench& bench);
void try_repeat(Bench& bench);
void try_shared_work(Bench& bench);
void try_planning(Bench& bench);
void try_callback(Bench& bench);

void try_overflow(Bench& bench);
void try_invalid(Bench& bench);
void try_offset(Bench& bench);
void try_misaligned(Bench& bench);
void try_work_alignment(Bench& bench);

void try_new_thread(Bench& bench);
void try_threads(Bench& bench);
void try_context(Bench& bench);
void try_stream(Bench& bench);

void try_input(Bench& bench);
void try_hermitian(Bench& bench);
void try_nan(Bench& bench);
void try_subnormal(Bench& bench);

}  // namespace gpuqual::contract
