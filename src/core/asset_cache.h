#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <memory>
#include <utility>
#include <vector>

namespace welkin {

/// Assets by the values that they are built from.
template <class Key, class Asset>
class AssetCache {
 public:
  /// `build` returns the asset, and is called only if there is none for this key.
  template <class Build>
  std::shared_ptr<Asset> get(const Key& key, const Build& build) {
    for (Entry& entry : entries_) {
      if (!(entry.key == key)) continue;
      entry.last_use = ++uses_;
      return entry.asset;
    }
    auto asset = std::make_shared<Asset>(build());
    entries_.push_back({key, asset, ++uses_});
    ++builds_;
    return asset;
  }

  /// Drops what has not been asked for since the last call.
  void drop_unused() {
    std::erase_if(entries_, [&](const Entry& entry) { return entry.last_use <= uses_at_drop_; });
    uses_at_drop_ = uses_;
  }

  /// Drops all but those that were asked for last.
  void keep_latest(size_t count) {
    std::ranges::sort(entries_, std::greater(), &Entry::last_use);
    while (entries_.size() > count) entries_.pop_back();
  }

  [[nodiscard]] int builds() const { return builds_; }

 private:
  struct Entry {
    Key key;
    std::shared_ptr<Asset> asset;
    uint64_t last_use;
  };

  std::vector<Entry> entries_;
  uint64_t uses_ = 0;
  uint64_t uses_at_drop_ = 0;
  int builds_ = 0;
};

}  // namespace welkin
