#pragma once

#include <filesystem>
#include <optional>

#include "results/record.hpp"
#include "runner/request.hpp"

namespace gpuqual {

/// Turns `--resume DIR`, in which DIR was parsed as a case, into `--resume -o DIR`. Throws UsageError if DIR has no
/// run.
Request with_resumed_directory(Request request);

/// Opens and locks the record in the output directory, if one exists. Throws UsageError if it holds a run and
/// `--resume` was not given.
std::optional<Record> open_existing_record(const Request& request);

/// Creates and locks a record. Throws UsageError if the directory holds a run, suggesting `--resume` if `resumable`.
Record open_new_record(const std::filesystem::path& directory, bool resumable = true);

/// Returns the directory given with `-o`, or else creates runs/<time> under a name that no other process gets.
std::filesystem::path output_directory(const Request& request);

}  // namespace gpuqual
