"""The Python package, which make_zip.py puts inside the add-on."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    import flowbake
else:
    from . import flowbake

__all__ = ["Mistake", "flowbake"]


class Mistake(Exception):
    """Something in the scene that the artist can mend. The text names the object."""
