#include "weather/labels.h"

#include <fmt/format.h>

#include <nlohmann/json.hpp>

namespace welkin {

void LabelRow::add(const std::string& name, const std::string& value) {
  values += (header.empty() ? "" : ",") + value;
  header += (header.empty() ? "" : ",") + name;
}

void add_labels(const std::string& scene_json, const std::string& report_json, LabelRow& row) {
  constexpr int kLabelledLayers = 3;
  const nlohmann::json scene = nlohmann::json::parse(scene_json);
  const nlohmann::json report = nlohmann::json::parse(report_json).at("frames").at(0);
  const auto add = [&](const std::string& name, const nlohmann::json& from,
                       const std::string& path) {
    const nlohmann::json::json_pointer pointer(path);
    const nlohmann::json value = from.contains(pointer) ? from.at(pointer) : nlohmann::json();
    row.add(name, value.is_number_float() ? fmt::format("{:.6g}", value.get<double>())
                  : value.is_string()     ? value.get<std::string>()
                  : value.is_null()       ? ""
                                          : value.dump());
  };
  add("seed", scene, "/seed");
  add("sun_azimuth_deg", report, "/sun/azimuth_deg");
  add("sun_elevation_deg", report, "/sun/elevation_deg");
  add("sun_x", report, "/sun/pixel/0");
  add("sun_y", report, "/sun/pixel/1");
  add("sun_transmittance", report, "/sun/transmittance");
  add("sun_illuminance_lux", report, "/sun/illuminance_lux");
  add("sky_illuminance_lux", report, "/sky/illuminance_lux");
  for (const std::string part : {"direct_normal", "diffuse_horizontal", "global_horizontal"})
    add(part + "_w_per_m2", report, "/irradiance/" + part + "_w_per_m2");
  add("cloud_cover", report, "/sky/cloud_cover");
  add("aerosol_optical_depth", scene, "/sky/aerosol/optical_depth");
  add("ground_albedo", scene,
      scene.at("ground").value("albedo", nlohmann::json()).is_number() ? "/ground/albedo"
                                                                       : "/none");
  // Layers are numbered as in the `layer` pass.
  for (int i = 0; i < kLabelledLayers; ++i) {
    add(fmt::format("genus_{}", i + 1), scene, fmt::format("/clouds/{}/genus", i));
    add(fmt::format("base_m_{}", i + 1), scene, fmt::format("/clouds/{}/base_m", i));
    add(fmt::format("cover_{}", i + 1), report, fmt::format("/clouds/{}/cover", i));
  }
}

}  // namespace welkin
