"""A wrong type in any public call is Kyanite's own error, and names the argument."""

import inspect
import pickle
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from os import PathLike
from pathlib import Path
from typing import Literal

import numpy as np
import pytest

import kyanite
from kyanite.isa.arguments import ArgumentError, check_argument

RECORDS = (kyanite.Image, kyanite.Result)  # which Kyanite makes, and callers only read
INSTANCES = {
    kyanite.Kem: lambda: kyanite.Kem("ml-kem-512"),
    kyanite.Signature: lambda: kyanite.Signature("ml-dsa-44"),
    kyanite.MlDsa: kyanite.MlDsa,
    kyanite.Hash: lambda: kyanite.Hash("sha3-256"),
    kyanite.Debugger: lambda: kyanite.debug("sha3-256", {"message": b""}),
    kyanite.Noise: lambda: kyanite.Noise.binomial(2),
}


class Stranger:
    """Of no type that any argument has."""


def public_calls():
    for name in kyanite.__all__:
        thing = getattr(kyanite, name)
        if thing in RECORDS or (inspect.isclass(thing) and issubclass(thing, BaseException)):
            continue
        yield name
        if thing in INSTANCES:
            methods = inspect.getmembers(thing, callable)
            yield from (f"{name}.{method}" for method, _ in methods if not method.startswith("_"))


def fitting_values():
    """For each argument that must be given, the first of these that fits stands in."""
    image = kyanite.load("sha3-256")
    profile = kyanite.profile(image)
    noise = kyanite.Noise.binomial(2)
    return [2, "sha3-256", b"", image, noise, profile, kyanite.Sweep(), {0: 1.0}, [], {}]


def complaint(call, arguments):
    """What the call says if it refuses a type."""
    try:
        call(**arguments)
    except kyanite.KyaniteError as error:
        return str(error)
    return ""


@pytest.mark.parametrize("name", public_calls())
def test_each_argument_of_a_public_call_is_checked(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    owner, _, method = name.partition(".")
    call = getattr(kyanite, owner)
    call = getattr(INSTANCES[call](), method) if method else call
    parameters = [
        each
        for each in inspect.signature(call, eval_str=True).parameters.values()
        if each.kind is not each.VAR_POSITIONAL
    ]
    values = fitting_values()
    required = {
        each.name: next(value for value in values if fits(value, each.annotation))
        for each in parameters
        if each.default is each.empty and each.kind is not each.VAR_KEYWORD
    }
    for each in parameters:
        assert each.name in complaint(call, required | {each.name: Stranger()})


def test_a_whole_number_may_be_written_as_a_float():
    with pytest.raises(kyanite.TrapError, match="after 100 cycles"):
        kyanite.run("ml-kem-512/keygen", max_cycles=1e2)


def fits(value, annotation):
    try:
        check_argument("value", value, annotation)
    except ArgumentError:
        return False
    return True


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: kyanite.Kem(768), "`name` must be text, not int"),
        (lambda: kyanite.Hash("sha3-256").digest("abc"), "`message` must be bytes, not str"),
        (lambda: kyanite.run("sha3-256", [b""]), "`inputs` must be a dictionary or None"),
        (lambda: kyanite.run("sha3-256", {0: b""}), "inputs.keys"),
        (lambda: kyanite.run("sha3-256", {"message": "abc"}), "message.* must be bytes"),
        (lambda: kyanite.run("sha3-256", {"message": None}), "message"),
        (lambda: kyanite.run("sha3-256", lane=4), "lane"),
        (lambda: kyanite.load("sha3-256", include_paths="lib"), "`include_paths` must be a list"),
        (lambda: kyanite.load("sha3-256", cdt=[1, 2.5]), r"`cdt\[1\]` must be a whole number"),
        (lambda: kyanite.benchmark("sha3-256", None), r"patterns\[1\]"),
        (lambda: kyanite.check_vectors(3), r"paths\[0\]"),
        (lambda: kyanite.Kem("ml-kem-512").keygen(key_format="PEM "), "key_format"),
    ],
)
def test_the_error_says_what_is_wrong(call, message):
    with pytest.raises(kyanite.InputError, match=message) as raised:
        call()
    assert str(pickle.loads(pickle.dumps(raised.value))) == str(raised.value)


@pytest.mark.parametrize(
    ("annotation", "accepted", "refused"),
    [
        (int, [3, np.int64(3)], [2.5, "3", None]),
        (float, [3, 2.5, np.float32(1), Fraction(1, 3)], ["2.5", 1j]),
        (bool, [True, 0, np.True_, None], ["no", [1]]),
        (bytes, [b"", bytearray(1), memoryview(b"")], ["", 3, [1]]),
        (str | PathLike[str], ["a", Path("a")], [b"a", 3]),
        (Sequence[int], [[], range(3), {1}, np.arange(3), iter([1])], ["12", 1, ["1"]]),
        (tuple[int, str], [(1, "a"), [1, "a"]], [(1,), ("a", 1)]),
        (Mapping[str, int], [{"a": 1}], [{1: 1}, {"a": "1"}, [("a", 1)]]),
        (Callable[[], None] | None, [print, None], [1]),
        (Literal["t", "means"], ["t"], [1]),
    ],
    ids=lambda value: "" if isinstance(value, list) else str(value),
)
def test_annotations_are_read_as_a_caller_would(annotation, accepted, refused):
    assert [value for value in accepted if not fits(value, annotation)] == []
    assert [value for value in refused if fits(value, annotation)] == []
