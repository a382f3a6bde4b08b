#pragma once

#include <boost/math/policies/policy.hpp>

namespace propsynth::smc {

/// Boost.Math otherwise works in long double, which is several times slower.
using InDoubles = boost::math::policies::policy<boost::math::policies::promote_double<false>>;

}  // namespace propsynth::smc
