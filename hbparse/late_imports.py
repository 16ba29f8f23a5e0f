"""Importing by name when a thing is first needed, and finding it quickly after that."""

from functools import cache
from pkgutil import resolve_name

imported = cache(resolve_name)  # from "module:name"
