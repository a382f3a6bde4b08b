#pragma once

namespace propsynth::cli {

/// From now on, the first SIGINT or SIGTERM is only noted, and a later one ends the program.
void defer_interrupts();
bool was_interrupted();

}  // namespace propsynth::cli
