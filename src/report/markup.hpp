// The Mustache templates in pages/, which are compiled into the program. They escape every text.
#pragma once

#include <mustache.hpp>

#include <cstdint>
#include <string_view>

namespace propsynth::report {

using Markup = kainjow::mustache::data;

inline Markup object(const kainjow::mustache::object& members) { return members; }

/// Someone else's text.
Markup text(std::string_view value);

enum class Page : std::uint8_t { plot, report };

std::string render(Page page, const Markup& values);

}  // namespace propsynth::report
