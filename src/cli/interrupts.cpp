#include "interrupts.hpp"

#include <array>
#include <atomic>
#include <csignal>
#include <ctime>

namespace propsynth::cli {
namespace {

/// `timeout` sends two signals at once, which count as one.
constexpr std::time_t seconds_between_signals = 2;

std::atomic<std::time_t> interrupted = 0;
std::array<void (*)(int), NSIG> usual_handlers;

void interrupt(int signal) {
  if (interrupted == 0) interrupted = std::time(nullptr);
  if (std::time(nullptr) - interrupted < seconds_between_signals) return;
  std::signal(signal, usual_handlers[signal]);
  std::raise(signal);
}

}  // namespace

void defer_interrupts() {
  for (const int signal : {SIGINT, SIGTERM}) usual_handlers.at(signal) = std::signal(signal, interrupt);
}

bool was_interrupted() { return interrupted != 0; }

}  // namespace propsynth::cli
