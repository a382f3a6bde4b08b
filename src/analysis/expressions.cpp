#include "propsynth/analysis/expressions.hpp"

#include <fmt/format.h>

#include "propsynth/error.hpp"
#include "propsynth/logic/parse.hpp"
#include "propsynth/logic/resolve.hpp"
#include "propsynth/logic/signal.hpp"
#include "propsynth/model/select.hpp"

namespace propsynth::analysis {
namespace {

using expr::Op;
using logic::Term;

std::optional<Term> as_expression(const std::string& text) {
  try {
    Term term = logic::parse_term(text);
    return term.operands.empty() ? std::nullopt : std::optional(std::move(term));
  } catch (const InputError&) {
    return std::nullopt;  // It is a name or a pattern.
  }
}

/// Throws InputError unless it is a curve of the model's quantities.
Term resolved(Term term, const std::string& text, const model::Model& model) {
  logic::Formula formula{.terms = {std::move(term)}};
  resolve_names(formula, model.time_unit.transform([](const auto& unit) { return unit.seconds; }),
                model.find("time").has_value());
  for (const std::string& column : columns(formula)) model::observable(model, column);
  if (has_term(formula, Term::Kind::measurement) || columns(formula).empty())
    throw InputError(
        fmt::format("'{}' is not a curve of the model's quantities; a measurement belongs in a formula", text));
  if (text.contains('"'))
    throw InputError(fmt::format("'{}' cannot have quotes, since it becomes a name itself", text));
  return std::move(formula.terms[0]);
}

model::Expr in_model(const Term& term, const model::Model& model) {
  if (term.kind == Term::Kind::number) return term.number;
  if (term.kind == Term::Kind::time) return model.time();
  if (term.kind == Term::Kind::quantity) {
    const model::Observable found = model::observable(model, term.column);
    const model::Expr value = model.symbol(found.quantity);
    const int power = found.size_power(model);
    const model::Expr size = power == 0 ? 1 : model.symbol(model.quantities[found.quantity].compartment);
    return power < 0 ? value / size : value * size;
  }
  model::Expr value = in_model(term.operands[0], model);
  constexpr std::array functions{Op::abs, Op::log, Op::log10, Op::exp, Op::sqrt};
  if (term.kind == Term::Kind::function) return apply(functions.at(static_cast<std::size_t>(term.function)), value);
  if (term.kind == Term::Kind::rate) return apply(Op::rate_of, value);
  for (std::size_t i = 0; i < term.operators.size(); ++i) {
    constexpr std::array operations{Op::add, Op::subtract, Op::multiply, Op::divide, Op::pow};
    value = apply(operations.at(std::string_view("+-*/^").find(term.operators[i])), value,
                  in_model(term.operands[i + 1], model));
  }
  return term.kind == Term::Kind::negation ? -value : value;
}

std::vector<double> on_trace(const Term& term, const model::Trace& run, const model::Model& model) {
  std::map<std::string, model::Spline> curves;
  const logic::Signal signal{logic::Clock(run.times), [&](const std::string& column) -> const model::Spline& {
                               const auto [entry, is_new] = curves.try_emplace(column);
                               if (is_new)
                                 entry->second = model::Spline::holding(
                                     run.times, run.curves[model::observable(model, column).quantity - 1]);
                               return entry->second;
                             }};
  return logic::values(term, signal, run.times);
}

void add_expression(const std::string& text, const Term& term, model::Traces& source) {
  for (model::Trace& run : source.runs) run.curves.push_back(on_trace(term, run, source.model));
  model::Quantity quantity{.id = text};
  if (source.runs.empty()) quantity.rule = in_model(term, source.model);
  source.model.add(std::move(quantity));
}

}  // namespace

std::shared_ptr<const model::Traces> with_expressions(std::shared_ptr<const model::Traces> source,
                                                      std::span<const std::string> texts, bool is_strict) {
  std::shared_ptr<model::Traces> wider;
  for (const std::string& text : texts) {
    std::optional<Term> term = find_observable(source->model, text) ? std::nullopt : as_expression(text);
    if (!term) continue;
    try {
      term = resolved(std::move(*term), text, source->model);
    } catch (const InputError&) {
      if (is_strict) throw;
      continue;
    }
    if (!wider) source = wider = std::make_shared<model::Traces>(*source);
    add_expression(text, *term, *wider);
  }
  return source;
}

}  // namespace propsynth::analysis
