# The Python package, and the add-on in a clean Blender. scripts/test-blender4.sh runs the latter in Blender 4.3.
add_python_group(integrations_python test_python)
add_python_group(integrations_blender test_addon blender xvfb-run)
