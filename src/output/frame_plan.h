// Which frames a run of `render` makes, and under which names.
#pragma once

#include <string>
#include <vector>

#include "output/picture_file.h"
#include "welkin/run.h"
#include "welkin/sequence.h"

namespace welkin {

struct FramePlan {
  FrameRange range;                 ///< Of all the shards.
  std::vector<int> frames;          ///< Of this one.
  std::vector<std::string> images;  ///< With `####` still in them.
  std::vector<PassFile> passes;     ///< Likewise.
  std::vector<std::string> videos;
  bool stamped = false;  ///< Whether images get the mark that `--resume` looks for.
  std::string note;      ///< Follows the summary, if fewer frames are made than the scene has.
};

/// Throws `Error` if the options do not suit the outputs.
FramePlan plan_frames(const Sequence& sequence, const BatchOptions& options,
                      const Animation& animation);

/// Throws `Error` unless it is valid.
void check_shard(const Shard& shard);

}  // namespace welkin
