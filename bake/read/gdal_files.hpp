#pragma once

namespace flowbake {

/// Makes GDAL ask for each side file by name, finds it in any letter case, and consults all that it asks for.
void witness_gdal_files();

}  // namespace flowbake
