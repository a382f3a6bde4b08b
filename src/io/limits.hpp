#pragma once

#include <cstddef>

/// Input beyond these is refused. docs/sbml.md lists them.
namespace propsynth::io::limits {

constexpr std::size_t megabyte = std::size_t{1} << 20U;
constexpr std::size_t file_megabytes = 256;
constexpr std::size_t unpacked_bytes = 256 * megabyte;
constexpr std::size_t nesting = 1'000;
constexpr std::size_t operands = 10'000;
constexpr std::size_t expanded_terms = 5'000'000;
constexpr std::size_t submodels = 10'000;
constexpr std::size_t submodel_nesting = 50;

}  // namespace propsynth::io::limits
