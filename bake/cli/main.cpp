#include <iostream>

#include "bake/cli/run.hpp"

int main(int argc, char** argv) { return flowbake::run({argv + 1, argv + argc}, std::cout, std::cerr); }
