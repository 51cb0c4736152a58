#pragma once

#include "workloads/contract/cases/cuda/test_context.hpp"

// Each function runs the `ContractTest` of the same name.
namespace gpuqual::contract {

void test_leak(TestContext& context);
void test_exhaust(TestContext& context);

void test_neighbours(TestContext& context);
void test_repeat(TestContext& context);
void test_shared_work(TestContext& context);
void test_planning(TestContext& context);
void test_callback(TestContext& context);

void test_overflow(TestContext& context);
void test_invalid(TestContext& context);
void test_offset(TestContext& context);
void test_misaligned(TestContext& context);
void test_work_alignment(TestContext& context);

void test_new_thread(TestContext& context);
void test_threads(TestContext& context);
void test_context(TestContext& context);
void test_stream(TestContext& context);

void test_input(TestContext& context);
void test_hermitian(TestContext& context);
void test_nan(TestContext& context);
void test_subnormal(TestContext& context);

}  // namespace gpuqual::contract
