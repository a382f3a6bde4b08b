#pragma once

#include <functional>
#include <string_view>

#include "propsynth/expr/graph.hpp"

namespace propsynth::io {

/// An expression as BioNetGen writes it. `lookup` gives a name's value, and may throw InputError, as this does.
expr::Expr parse_net_math(std::string_view text, const expr::Expr& time,
                          const std::function<expr::Expr(const std::string& name)>& lookup);

}  // namespace propsynth::io
