"""Every error of Kyanite's crosses from one process to another whole."""

import importlib
import multiprocessing
import pickle
import pkgutil

import pytest

import kyanite
from kyanite.asm import Diagnostic, ProgramWarning
from kyanite.isa.tables import Trap
from kyanite.sim import TraceEvent

WARNING = Diagnostic("a message", fix="a fix", name="a_name")
ARGUMENTS = {
    "AssemblyError": ([WARNING, WARNING],),
    "EncodingError": ("dst", "a message"),
    "InputRefusedError": ("a message", 12),
    "StrictError": ([WARNING],),
    "TraceTooLongError": (),
    "TrapError": (Trap.SLOT, 3, 12, "a line", [TraceEvent(0, "nop", "control", 2, 3)]),
    "UnusableFileError": ("a.json", "has no cases"),
    "Violation": (Trap.SLOT, "a message"),
}


def descendants(kind):
    return {kind}.union(*map(descendants, kind.__subclasses__()))


def every_error():
    """Importing all the modules that define one finds even those that the API does not export."""
    for package in ("", ".isa", ".asm", ".sim", ".programs", ".analysis"):
        home = importlib.import_module(f"kyanite{package}")
        folders = home.__path__[:1]
        for module in pkgutil.walk_packages(folders, f"{home.__name__}."):
            source = module.module_finder.find_spec(module.name).loader.get_source(module.name)
            if "Error):" in source and not module.name.endswith("__main__"):
                importlib.import_module(module.name)
    return descendants(kyanite.KyaniteError)


def test_every_error_pickles():
    kinds = every_error()
    assert len(kinds) >= 20
    for kind in kinds:
        error = kind(*ARGUMENTS.get(kind.__name__, ["a message"]))
        error.add_note("a note")
        copy = pickle.loads(pickle.dumps(error))
        assert (type(copy), str(copy), copy.args) == (kind, str(error), error.args)
        assert vars(copy) == vars(error)


def test_a_warning_pickles():
    assert pickle.loads(pickle.dumps(ProgramWarning(WARNING))).diagnostic == WARNING


def test_a_pool_hands_back_a_refusal():
    kem = kyanite.Kem("ml-kem-512")
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        pending = pool.map_async(kem.encaps, [b"\xff" * 800])
        with pytest.raises(kyanite.InputRefusedError) as raised:
            pending.get(timeout=300)  # An error that cannot be unpickled never arrives.
    assert raised.value.cycles > 0
