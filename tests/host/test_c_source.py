"""`kyanite asm` to a C file. The driver's tests run what it writes."""

import dataclasses
import subprocess
import sys

import pytest

import kyanite
from host.soc import system
from kyanite.asm import ImageError, Outcome, OutcomeKind


def asm(folder, *arguments):
    command = [sys.executable, "-m", "kyanite", "asm", *arguments]
    return subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)


def test_the_suffix_chooses_c(tmp_path):
    assert asm(tmp_path, "sha3-256/hash", "-o", "a.c").returncode == 0
    assert "const kyanite_image kyanite_image_sha3_256_hash = {" in (tmp_path / "a.c").read_text()
    assert asm(tmp_path, "sha3-256/hash", "-o", "b.h", "--symbol", "mine").returncode == 0
    assert "const kyanite_image mine = {" in (tmp_path / "b.h").read_text()


@pytest.mark.parametrize(
    ("output", "symbol", "cause"),
    [("a.kimg", "a", ".c or .h"), ("a.c", "1a", "not a C identifier")],
)
def test_a_bad_symbol_writes_nothing(tmp_path, output, symbol, cause):
    finished = asm(tmp_path, "sha3-256/hash", "-o", output, "--symbol", symbol)
    assert (finished.returncode, list(tmp_path.iterdir())) == (2, [])
    assert cause in finished.stderr


def test_sapphires_host_statements_are_refused():
    with pytest.raises(ImageError, match="does not serve Sapphire's `print`"):
        kyanite.image_to_c(kyanite.assemble_text("reg = 1\nprint (reg)"))


def test_any_text_survives(tmp_path):
    message = 'a "b" \\ ??/ */ é1\n'
    outcomes = (Outcome(0, "odd", OutcomeKind.NO, message),)
    image = dataclasses.replace(kyanite.assemble_text("end"), name="9 é", outcomes=outcomes)
    (tmp_path / "a.c").write_text(kyanite.image_to_c(image))
    system.clang("-shared", "-fPIC", tmp_path / "a.c", "-o", tmp_path / "a.so")
    assert message.encode() + b"\0" in (tmp_path / "a.so").read_bytes()


def test_an_image_with_no_room_for_the_prologue_gets_a_warning(recwarn):
    image = kyanite.assemble_text("end")
    kyanite.image_to_c(dataclasses.replace(image, code=image.code * 2044))
    assert not recwarn
    with pytest.warns(UserWarning, match="more than 2,044 words"):
        kyanite.image_to_c(dataclasses.replace(image, code=image.code * 2045))
