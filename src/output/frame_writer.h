#pragma once

#include "output/claims.h"
#include "output/composer.h"
#include "welkin/run.h"
#include "welkin/sequence.h"

namespace welkin {

/// Protects the files that the scene names.
void protect_tables(const SceneSettings& scene, Claims& claims);

/// Renders frames into their files. `claims` holds the scene's inputs.
void write_frames(Composer& composer, Claims claims, const Sequence& sequence,
                  const BatchOptions& options, const Listener& listener);

}  // namespace welkin
