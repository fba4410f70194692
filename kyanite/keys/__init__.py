"""ML-KEM's and ML-DSA's keys as other programs keep them. docs/keys.md lists the forms.

The host only takes files apart and puts them together. The core expands every seed.
"""

from kyanite.keys.algorithms import SEED, seed_inputs
from kyanite.keys.inputs import LARGEST_KEY_FILE, GivenInputs, KeyLike, input_ports, raw_inputs
from kyanite.keys.outputs import KeyFormat, check_key_format, draw_seed, key_files

__all__ = [
    "LARGEST_KEY_FILE",
    "SEED",
    "GivenInputs",
    "KeyFormat",
    "KeyLike",
    "check_key_format",
    "draw_seed",
    "input_ports",
    "key_files",
    "raw_inputs",
    "seed_inputs",
]
