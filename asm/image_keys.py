"""Which fields of image.py a stored image has, for its writer and its reader alike."""

import dataclasses
import functools
from typing import Any

#: An image of version 1 lacks these keys, and one of version 2 leaves out those that are empty.
SINCE_VERSION_2 = ("extents", "port_origins", "allowances", "warnings")


@functools.cache
def stored_fields(record: type) -> dict[str, Any]:
    """The type of each field, by name."""
    return {each.name: each.type for each in dataclasses.fields(record)}
