#pragma once

#include "workloads/contract/cases/cuda/test_context.hpp"

// Each runs one trial. docs/contract.md says what they are for.
namespace gpuqual::contract {

void try_leak(TestContext& context);
void try_exhaust(TestContext& context);

void try_neighbours(TestContext& context);
void try_repeat(TestContext& context);
void try_shared_work(TestContext& context);
void try_planning(TestContext& context);
void try_callback(TestContext& context);

void try_overflow(TestContext& context);
void try_invalid(TestContext& context);
void try_offset(TestContext& context);
void try_misaligned(TestContext& context);
void try_work_alignment(TestContext& context);

void try_new_thread(TestContext& context);
void try_threads(TestContext& context);
void try_context(TestContext& context);
void try_stream(TestContext& context);

void try_input(TestContext& context);
void try_hermitian(TestContext& context);
void try_nan(TestContext& context);
void try_subnormal(TestContext& context);

}  // namespace gpuqual::contract
