"""Bakes flowmaps by driving the installed flowbake program. It needs only the standard library."""

from .commands import Job, Progress, Result, bake, check, inspect
from .program import Cancelled, FlowbakeError, find_program

__all__ = ["Cancelled", "FlowbakeError", "Job", "Progress", "Result", "bake", "check", "find_program", "inspect"]
