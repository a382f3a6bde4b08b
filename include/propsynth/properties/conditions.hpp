#pragma once

#include <filesystem>
#include <vector>

#include "propsynth/model/model.hpp"
#include "propsynth/sim/setup.hpp"

namespace propsynth::properties {

inline constexpr std::size_t most_conditions = 1000;

/// Whether a name is safe as it stands in an id, a CSV cell and a command.
bool is_condition_name(std::string_view name);
/// Throws InputError unless it is.
void require_condition_name(std::string_view name);

/// Reads a PEtab condition table. Throws InputError, which names the file, the place and the cause.
std::vector<sim::Condition> read_conditions(const std::filesystem::path& file, const model::Model& model);

}  // namespace propsynth::properties
