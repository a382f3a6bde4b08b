#include "history.hpp"

#include <algorithm>
#include <cmath>

namespace propsynth::sim {

History::History(const System& system, const expr::Memory& memory) : memory_(&memory) {
  for (const Slot slot : system.remembered) {
    const auto state = std::ranges::find(system.states, slot, &State::value);
    position_[slot] = signals_.size();
    signals_.emplace_back(slot, state == system.states.end() ? nullptr : &*state);
  }
}

void History::restart(std::size_t lane) {
  tracks_[lane] = {};
  add(lane, false);
}

void History::record(std::size_t lane) { add(lane, true); }

void History::mark_break(std::size_t lane) {
  if (!signals_.empty()) tracks_[lane].breaks.push_back((*memory_)[slot::time][lane]);
}

double History::readable_until(std::size_t lane, double time) const {
  // Short steps show where something happened. Reading several at once lets that fade over later lags.
  constexpr std::ptrdiff_t most_steps = 4;
  const Track& track = tracks_[lane];
  const auto step = std::ranges::upper_bound(track.times, time);
  const auto jump = std::ranges::upper_bound(track.breaks, time);
  return std::min(track.times.end() - step > most_steps ? step[most_steps] : HUGE_VAL,
                  jump != track.breaks.end() ? *jump : HUGE_VAL);
}

void History::add(std::size_t lane, bool stepped) {
  if (signals_.empty()) return;
  const auto read = [&](Slot slot) { return (*memory_)[slot][lane]; };
  Track& track = tracks_[lane];
  track.times.push_back(read(slot::time));
  track.lengths.push_back(stepped ? read(slot::step) : 1);
  for (const auto& [slot, state] : signals_) {
    track.pieces.push_back(stepped && state != nullptr
                               ? Piece{read(slot),
                                       read(state->end()),
                                       {read(state->dense(0)), read(state->dense(1)), read(state->dense(2))}}
                               : Piece{read(slot), read(slot), {}});
  }
}

template <class Function>
double History::at(std::size_t lane, Slot signal, double time, Function function) const {
  const Track& track = tracks_[lane];
  if (track.times.empty()) return 0;
  const auto later = std::upper_bound(track.times.begin() + 1, track.times.end(), time);
  const auto step = static_cast<std::size_t>(later - track.times.begin() - 1);
  const double fraction = std::max(0.0, time - track.times[step]) / track.lengths[step];
  return function(track.pieces[step * signals_.size() + position_.at(signal)], fraction, track.lengths[step]);
}

double History::value(std::size_t lane, std::size_t signal, double time) const {
  return at(lane, signal, time, [](const Piece& piece, double fraction, double /*length*/) {
    return interpolate(piece.start, piece.end, piece.dense, fraction);
  });
}

double History::rate(std::size_t lane, std::size_t signal, double time) const {
  return at(lane, signal, time, [](const Piece& piece, double fraction, double length) {
    return slope(piece.start, piece.end, piece.dense, fraction) / length;
  });
}

}  // namespace propsynth::sim
