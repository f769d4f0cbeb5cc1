#pragma once

#include <string>

#include "bake/job/value.hpp"

namespace flowbake {

/// Checks a value against a part of the job's schema, fills in its defaults and spells out its short forms. Throws at
/// the first fault. Knows the keywords type, enum, const, anyOf, oneOf (of required keys), $ref, minimum,
/// exclusiveMinimum, maximum, items, minItems, maxItems, properties, required, additionalProperties, pattern, default
/// and format "path".
void validate(Value& value, const Value& schema, const std::string& dotted_key);

}  // namespace flowbake
