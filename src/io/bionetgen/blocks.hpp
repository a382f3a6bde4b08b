// The layout of BioNetGen's files: numbered lines between `begin NAME` and `end NAME`.
#pragma once

#include <map>
#include <string>
#include <vector>

namespace propsynth::io {

struct NetLine {
  std::size_t number;
  std::string text;  ///< Without its comment, and with its continuations.
};

using NetBlocks = std::map<std::string, std::vector<NetLine>>;

/// Whether some line begins a block, as none of an XML file does.
bool has_net_blocks(std::string_view text);

/// Throws InputError, which names the line.
NetBlocks read_net_blocks(std::string_view text);

}  // namespace propsynth::io
