"""Kyanite, a programmable processor for lattice cryptography: the public API.

__init__.pyi lists the names. Each is imported when first used, so that a command pays only for what
it needs.
"""

from pathlib import Path

import lazy_loader

# In a checkout, isa/, asm/ and the rest stand beside this folder, not in it. Without this, a Python
# started in the checkout's root would find this folder before the installed mapping, and no more.
_folder = Path(__file__).resolve().parent
if (_folder.parent / "isa" / "td").is_dir():
    __path__ = [str(_folder), str(_folder.parent)]

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
