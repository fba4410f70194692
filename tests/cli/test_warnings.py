"""How warnings reach the user: standard error, JSON, Python's `warnings`, and strict mode."""

import warnings
from dataclasses import replace
from pathlib import Path

import pytest

import kyanite
from kyanite import KyaniteWarning, StrictError
from kyanite.programs import find_program, images

# The assembler sees the first fault, and only a run the second.
AT_ASSEMBLY = """
input key[1] secret
output o[1]
buffer b[1]
x0 = load_value (key, count = 1)
x1 = load_value (b, count = 1)
store_value (o + x1, x0, count = 1)
"""
AT_RUN_TIME = """
input key[1] secret
input i[1] integer = 2
output o[2]
store_value (o, 0)
x0 = value (i)
copy_bytes (o + x0, key, count = 1)
"""
KEY = {"key": b"\1"}
RUNNING = [["run"], ["profile"], ["constant-time"], ["debug", "-x", "continue"]]
SOURCES = {"unwritten_read": (AT_ASSEMBLY, 6), "out_of_bounds": (AT_RUN_TIME, 7)}


def arguments(command, name, *more):
    Path("p.kasm").write_text(SOURCES[name][0])
    return [*command, "p.kasm", *(["--in", "key=01"] if command in RUNNING else []), *more]


@pytest.mark.parametrize(
    ("command", "name"),
    [(command, "unwritten_read") for command in (["asm"], ["disasm"], *RUNNING)]
    + [(command, "out_of_bounds") for command in RUNNING],
)
def test_a_command_says_a_warning_once_and_strict_refuses_it(cli, command, name):
    line = SOURCES[name][1]
    finished = cli(*arguments(command, name))
    assert (finished.status, finished.err.count(f"[{name}]")) == (0, 1)
    assert f"p.kasm:{line}:" in finished.err
    assert "warning" not in finished.out
    strict = cli(*arguments(command, name, "--strict"))
    assert (strict.status, strict.err.count(f"[{name}]")) == (2, 1)
    if command[0] != "debug":
        assert strict.out == ""
        records = cli(*arguments(command, name, "--json")).json["warnings"]
        assert [(name, "p.kasm", line)] == [
            (each["name"], each["file"], each["line"]) for each in records if each["name"] == name
        ]


def test_a_clean_program_has_an_empty_list(cli):
    finished = cli("run", "sha3-256", "--in", "message=00", "--strict", "--json")
    assert (finished.status, finished.err, finished.json["warnings"]) == (0, "", [])


def test_strict_writes_no_file(cli):
    assert cli(*arguments(["asm"], "unwritten_read", "--strict", "-o", "p.kimg")).status == 2
    assert cli(*arguments(["run"], "out_of_bounds", "--strict", "--out", "o=o.bin")).status == 2
    assert [path.name for path in Path().iterdir()] == ["p.kasm"]


@pytest.mark.parametrize("name", SOURCES)
def test_a_stored_image_warns_as_its_source_does(cli, name):
    cli(*arguments(["asm"], name, "-o", "p.kimg"))
    from_source = cli(*arguments(["run"], name)).err
    assert cli("run", "p.kimg", "--in", "key=01").err == from_source != ""
    assert cli("run", "p.kimg", "--in", "key=01", "--strict").refused(name)


def test_the_checks_of_a_run_can_be_turned_off(cli):
    finished = cli(*arguments(["run"], "out_of_bounds", "--no-checks", "--strict"))
    assert (finished.status, finished.err) == (0, "")


def test_a_trap_keeps_its_status_and_the_warnings_before_it(cli):
    Path("p.kasm").write_text(AT_RUN_TIME + "copy_bytes (x0 + 16383, key, count = 1)")
    for more in ([], ["--strict"]):
        finished = cli("run", "p.kasm", "--in", "key=01", *more)
        assert finished.status == 3
        assert "[out_of_bounds]" in finished.err


def test_python_hears_each_warning_once_from_the_callers_line(tmp_path):
    path = tmp_path / "p.kasm"
    for name, (source, _) in SOURCES.items():
        path.write_text(source)
        with pytest.warns(KyaniteWarning) as heard:
            kyanite.run(kyanite.assemble(path), KEY)
        mine = [each for each in heard if each.message.diagnostic.name == name]
        assert [each.filename for each in mine] == [__file__]


def test_strict_in_python_raises_for_the_assembler_and_for_the_run():
    with pytest.raises(StrictError, match="unwritten_read"):
        kyanite.assemble_text(AT_ASSEMBLY, strict=True)
    with warnings.catch_warnings(action="ignore"):
        warned = kyanite.assemble_text(AT_ASSEMBLY)
    for call in (kyanite.run, kyanite.debug):
        with pytest.raises(StrictError) as raised:
            call(warned, KEY, strict=True)
        assert raised.value.diagnostics == warned.warnings
    clean = kyanite.assemble_text(AT_RUN_TIME, strict=True)
    with pytest.raises(StrictError, match="out_of_bounds"):
        kyanite.run(clean, KEY, strict=True)
    assert kyanite.run(clean, KEY | {"i": 1}, strict=True).outputs["o"] == b"\0\1"
    with (
        warnings.catch_warnings(action="error", category=KyaniteWarning),
        pytest.raises(KyaniteWarning),
    ):
        kyanite.profile(clean, KEY | {"i": 2})


def test_a_strict_debugger_stops_after_the_instruction_at_fault():
    debugger = kyanite.debug(kyanite.assemble_text(AT_RUN_TIME), KEY, strict=True)
    with pytest.raises(StrictError):
        debugger.resume()
    assert (debugger.running, debugger.registers["x0"]) == (True, 2)


def test_an_image_from_the_cache_warns_again(tmp_path, monkeypatch):
    monkeypatch.setenv("KYANITE_CACHE", str(tmp_path))
    images._fingerprint()  # kept, and so taken of the real folder
    monkeypatch.setattr(images, "FOLDER", tmp_path)  # Only sources in there are cached.
    (tmp_path / "p.kasm").write_text(AT_ASSEMBLY)
    program = replace(
        find_program("sha3-256"), scheme="mine", source=tmp_path / "p.kasm", defines={}
    )
    for _ in range(2):  # as if in two processes
        monkeypatch.setattr(images, "_loaded", {})
        with pytest.warns(KyaniteWarning, match="unwritten_read"):
            images.image_of(program)
        assert len(list(tmp_path.rglob("*.kimg"))) == 1
