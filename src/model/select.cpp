#include "propsynth/model/select.hpp"

#include <fmt/ranges.h>

#include <algorithm>
#include <boost/algorithm/string/case_conv.hpp>
#include <boost/algorithm/string/predicate.hpp>
#include <boost/algorithm/string/trim.hpp>
#include <numeric>
#include <unordered_set>

#include "propsynth/error.hpp"
#include "propsynth/expr/rewrite.hpp"
#include "propsynth/model/expressions.hpp"
#include "propsynth/model/roles.hpp"

namespace propsynth::model {
namespace {

using Names = std::vector<std::string>;

constexpr std::size_t most_listed = 12;

std::string listed(const Names& names) {
  const std::span shown(names.data(), std::min(names.size(), most_listed));
  const std::string rest = names.size() > most_listed ? fmt::format(" and {} more", names.size() - most_listed) : "";
  return fmt::format("{}{}", fmt::join(shown, ", "), rest);
}

std::size_t edit_distance(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

template <class Predicate>
Names ids_where(const Model& model, Predicate matches) {
  Names ids;
  for (const Quantity& quantity : model.quantities) {
    if (quantity.kind != Kind::time && matches(quantity)) ids.push_back(quantity.id);
  }
  return ids;
}

std::string suggestions(const Model& model, std::string_view wanted) {
  if (std::string near = near_misses(model, wanted); !near.empty()) return near;
  const Names changing = changing_quantities(model);
  return changing.empty() ? "" : fmt::format("; it has {}", listed(changing));
}

/// Whether the parts of `pattern` between stars all occur in `text`, in order and in any letter case.
bool mentions(const std::string& text, std::string_view pattern) {
  const std::string lower = boost::to_lower_copy(text);
  for (std::size_t at = 0; !pattern.empty();) {
    const std::string part = boost::to_lower_copy(std::string(pattern.substr(0, pattern.find('*'))));
    at = lower.find(part, at);
    if (at == std::string::npos) return false;
    at += part.size();
    pattern.remove_prefix(std::min(part.size() + 1, pattern.size()));
  }
  return true;
}

Names exact_matches(const Model& model, const std::string& pattern) {
  if (find_observable(model, pattern)) return {pattern};
  return ids_where(model, [&](const Quantity& q) { return q.kind == Kind::species && q.name == pattern; });
}

/// Models written as plain equations keep their variables in parameters, so those are searched if no species fits.
Names partial_matches(const Model& model, const std::string& pattern) {
  const auto fits = [&](const Quantity& q) { return mentions(q.id, pattern) || mentions(q.name, pattern); };
  Names ids = ids_where(model, [&](const Quantity& q) { return q.kind == Kind::species && fits(q); });
  if (!ids.empty()) return ids;
  ids = changing_quantities(model);
  std::erase_if(ids, [&](const std::string& id) { return !fits(model.quantities[observable(model, id).quantity]); });
  return ids;
}

Names resolve(const Model& model, const std::string& pattern, bool advises, Names& notes) {
  Names exact = exact_matches(model, pattern);
  Names partial = pattern.empty() ? Names() : partial_matches(model, pattern);
  if (exact.empty()) {
    if (partial.empty()) {
      throw InputError(fmt::format(
          "{}: no species matches '{}'{}", model.file, pattern,
          boost::contains(pattern, ",") ? "; give the option once for each species" : suggestions(model, pattern)));
    }
    notes.push_back(fmt::format("'{}' matches {}", pattern, listed(partial)));
    return partial;
  }
  if (exact != Names{pattern}) notes.push_back(fmt::format("'{}' is the name of {}", pattern, listed(exact)));
  std::erase_if(partial, [&](const std::string& id) { return std::ranges::contains(exact, id); });
  if (advises && !partial.empty())
    notes.push_back(fmt::format("'{0}' matches exactly; '*{0}*' would add {1}", pattern, listed(partial)));
  return exact;
}

/// By quantity. An event that only adds to a tally does not read it in this sense.
std::vector<bool> read_by_others(const Model& model) {
  std::vector<bool> is_read(model.quantities.size());
  std::vector<Expr> readers = equations_of(model);
  for (const Event& event : model.events) {
    readers.insert(readers.end(), {event.trigger, event.delay.value_or(0), event.priority.value_or(0)});
    for (const Assignment& assignment : event.assignments) {
      for (const std::size_t q : expr::variables_in(assignment.value)) {
        if (q != assignment.target) is_read[q] = true;
      }
    }
  }
  for (const std::size_t q : expr::variables_in(readers)) is_read[q] = true;
  return is_read;
}

}  // namespace

int Observable::size_power(const Model& model) const {
  if (form == Form::own || model.quantities[quantity].is_amount == (form == Form::amount)) return 0;
  return form == Form::amount ? 1 : -1;
}

std::optional<Observable> find_observable(const Model& model, std::string_view column) {
  if (const auto quantity = model.find(column)) return Observable{*quantity};
  const std::size_t open = column.find('(');
  if (open == std::string_view::npos || !column.ends_with(')')) return std::nullopt;
  const auto species = model.find(column.substr(open + 1, column.size() - open - 2));
  if (!species || model.quantities[*species].kind != Kind::species) return std::nullopt;
  if (column.substr(0, open) == "amount") return Observable{*species, Observable::Form::amount};
  if (column.substr(0, open) == "concentration") return Observable{*species, Observable::Form::concentration};
  return std::nullopt;
}

std::string near_misses(const Model& model, std::string_view wanted) {
  const std::string text = boost::to_lower_copy(std::string(wanted));
  const auto distance = [&](const Quantity& quantity) {
    if (boost::iends_with(quantity.id, "." + text)) return std::size_t{0};
    return std::min(edit_distance(text, boost::to_lower_copy(quantity.id)),
                    edit_distance(text, boost::to_lower_copy(quantity.name)) + (quantity.name.empty() ? 1 : 0));
  };
  for (std::size_t allowed = 0; allowed <= std::min<std::size_t>((text.size() + 1) / 3, 3); ++allowed) {
    const Names near = ids_where(model, [&](const Quantity& quantity) { return distance(quantity) <= allowed; });
    if (!near.empty()) return fmt::format("; did you mean {}?", listed(near));
  }
  return "";
}

Observable observable(const Model& model, std::string_view column) {
  if (const auto found = find_observable(model, column)) return *found;
  throw InputError(fmt::format("{}: the model has no quantity '{}'{}", model.file, column, suggestions(model, column)));
}

std::vector<std::string> changing_quantities(const Model& model) {
  const Roles roles = find_roles(model);
  std::vector<std::size_t> changing;
  for (const Kind kind : {Kind::species, Kind::parameter}) {
    for (std::size_t q = 0; q < model.quantities.size(); ++q) {
      if (model.quantities[q].kind == kind && roles.varies[q]) changing.push_back(q);
    }
  }
  // A parameter that events set for the rest of the model to read is an input, and shows in what it drives.
  const auto is_stepped = [&](std::size_t q) {
    return model.quantities[q].kind == Kind::parameter && roles.of[q] == Role::discrete;
  };
  if (std::ranges::any_of(changing, is_stepped) && !std::ranges::all_of(changing, is_stepped)) {
    const std::vector<bool> is_read = read_by_others(model);
    std::erase_if(changing, [&](std::size_t q) { return is_stepped(q) && is_read[q]; });
  }
  Names ids;
  for (const std::size_t q : changing) ids.push_back(model.quantities[q].id);
  return ids;
}

Selection select(const Model& model, std::span<const std::string> patterns) {
  if (patterns.empty()) return {.columns = model.observables.empty() ? changing_quantities(model) : model.observables};
  Selection selection;
  std::unordered_set<std::string> chosen;
  for (const std::string& pattern : patterns) {
    // Advice to widen a pattern is noise to someone who lists species one by one, or names one by a letter.
    const bool advises = patterns.size() == 1 && pattern.size() > 1;
    for (const std::string& column : resolve(model, boost::trim_copy(pattern), advises, selection.notes)) {
      if (chosen.insert(column).second) selection.columns.push_back(column);
    }
  }
  return selection;
}

std::vector<std::string> select_available(const Model& model, std::span<const std::string> patterns) {
  Names matching;
  for (const std::string& given : patterns) {
    const std::string pattern = boost::trim_copy(given);
    if (!exact_matches(model, pattern).empty() || !partial_matches(model, pattern).empty()) matching.push_back(pattern);
  }
  return matching.empty() && !patterns.empty() ? Names() : select(model, matching).columns;
}

std::string display_name(const Model& model, std::string_view column) {
  const std::optional<Observable> found = find_observable(model, column);
  if (!found) return "";
  const Quantity& quantity = model.quantities[found->quantity];
  const auto essence = [](std::string text) {
    std::erase_if(text, [](unsigned char c) { return c == '_' || c == '-' || c == ' '; });
    return boost::to_lower_copy(text);
  };
  return essence(quantity.name) == essence(quantity.id) ? "" : quantity.name;
}

}  // namespace propsynth::model
