// A report in the forms that other programs and people read.
#pragma once

#include <string>
#include <string_view>

#include "bake/batch/report.hpp"

namespace flowbake {

std::string junit_xml(const Report& report);

/// One page that needs no other file, with failed jobs first and then those with warnings.
std::string contact_sheet(const Report& report);

/// For Make and Ninja: a rule for each job's outputs, or one rule for `target` if that is not empty.
std::string depfile(const Report& report, const std::string& target);

/// Any bytes as text that is safe in XML and HTML, in an element or between double quotes.
std::string markup_text(std::string_view text);

}  // namespace flowbake
