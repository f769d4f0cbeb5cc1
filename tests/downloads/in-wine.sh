#!/bin/sh
# Stands for the program in its tests.
exec wine "${FLOWBAKE_EXE:?names the unpacked flowbake.exe}" "$@"
