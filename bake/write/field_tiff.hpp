#pragma once

#include <string>

#include "bake/field/flow_field.hpp"
#include "bake/write/output_set.hpp"

namespace flowbake {

/// A GeoTIFF with the float32 bands east, north, depth, wet and foam.
void write_field_tiff(const FlowField& field, const std::string& name, OutputSet& outputs);

}  // namespace flowbake
