// The flags whose values have a syntax of their own. Each parser throws `Error`.
#pragma once

#include <string>
#include <vector>

#include "welkin/run.h"
#include "welkin/sequence.h"

namespace welkin::cli {

/// "A-B", or one number.
FrameRange parse_frames(const std::string& text);

/// "I/N".
Shard parse_shard(const std::string& text);

/// "NAME=FILE".
PassOutput parse_pass(const std::string& text);

/// "X,Y,W,H".
PictureRegion parse_region(const std::string& text);

/// "PATH=A,B,C", where each part may be a range: "1..12", or "0..1:0.25" with a step.
Variation parse_variation(const std::string& flag, const std::string& text, int columns);

/// "WxH", as the overrides that it stands for.
std::vector<std::string> parse_size(const std::string& text);

}  // namespace welkin::cli
