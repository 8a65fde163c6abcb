#include "output/frame_plan.h"

#include <fmt/format.h>

#include "core/output_file.h"
#include "output/video.h"
#include "welkin/error.h"

namespace welkin {
namespace {

static_assert(FrameRange::kHighest == kLastFrame);

bool is_numbered(const std::string& pattern) { return number_frame(pattern, 0) != pattern; }

}  // namespace

void check_shard(const Shard& shard) {
  if (!shard.is_valid())
    throw Error(fmt::format("shard: expected 1 to {}, got {}", shard.count, shard.number));
}

FramePlan plan_frames(const Sequence& sequence, const BatchOptions& options,
                      const Animation& animation) {
  check_shard(options.shard);
  FramePlan plan;
  plan.range = sequence.frames.value_or(FrameRange{0, animation.frames - 1});
  auto& [first, last] = plan.range;
  if (!plan.range.is_valid()) {
    throw Error(fmt::format("frames: expected 0 <= first <= last <= {}, got {} and {}", kLastFrame,
                            first, last));
  }
  for (const std::string& path : sequence.outputs) {
    if (!is_video(path) && !find_format(path)) {
      throw Error(path +
                  ": expected a name that ends in .png, .exr, .hdr or .jpg, or for a video in "
                  ".mp4, .webm or .gif");
    }
    (is_video(path) ? plan.videos : plan.images).push_back(path);
  }
  std::vector<std::string> images = plan.images;
  for (const PassOutput& pass : sequence.passes) {
    plan.passes.push_back({pass_named(pass.name), pass.path});
    images.push_back(pass.path);
  }
  const bool is_shared = options.shard.count > 1;
  if (!plan.videos.empty() && (is_shared || options.resume)) {
    throw Error(
        fmt::format("{}: expected numbered images with {}, such as sky-####.png, got a video",
                    plan.videos.front(), options.resume ? "--resume" : "--shard"));
  }
  const bool any_numbered = std::ranges::any_of(images, is_numbered);
  plan.stamped = last > 0 || sequence.frames || options.resume || any_numbered;
  const auto plain = std::ranges::find_if_not(images, is_numbered);
  if (last > first && plain != images.end()) {
    if (sequence.frames || is_shared || any_numbered || !plan.videos.empty()) {
      throw Error(fmt::format("{}: expected #### in the name, for the numbers of {} frames", *plain,
                              last - first + 1));
    }
    plan.note = fmt::format(": frame 0 of {}. For all, use -o sky-####.png or -o sky.mp4",
                            animation.frames);
    last = 0;
  }
  for (int frame = first; frame <= last; ++frame) {
    if (options.shard.has(frame - first)) plan.frames.push_back(frame);
  }
  return plan;
}

}  // namespace welkin
