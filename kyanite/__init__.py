"""Kyanite, a programmable processor for lattice cryptography: the public API.

__init__.pyi lists the names. Each is imported when first used, so that a command pays only for what
it needs.
"""

import functools
from pathlib import Path
from typing import Any

# In a checkout, isa/, asm/ and the rest stand beside this folder, not in it. Without this, a Python
# started in the checkout's root would find this folder before the installed mapping, and no more.
_folder = Path(__file__).resolve().parent
if (_folder.parent / "isa" / "td").is_dir():
    __path__ = [str(_folder), str(_folder.parent)]


@functools.cache
def _loader() -> Any:
    import lazy_loader  # Here, so that the parts that need no other package import without any.

    return lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> Any:
    load, _, names = _loader()
    return names if name == "__all__" else load(name)


def __dir__() -> list[str]:
    return list(__getattr__("__all__"))
