"""Runs the examples in the README and the manual, page by page in an empty folder.

A block whose first line is `# NAME.EXT` is saved as that file. A `python` block is executed. In a
`console` block each `$` line is run, and must print the lines under it, where `...` stands for
anything. An `sh` block is for what takes too long to run here; only its options are checked.
"""

import doctest
import io
import json
import os
import re
import shlex
import subprocess
import sys
from contextlib import redirect_stderr, redirect_stdout
from importlib.util import find_spec
from pathlib import Path

import pytest
import typer

import kyanite
from kyanite.asm import limits
from kyanite.cli import app, main, ports
from kyanite.hw.builds import SYNTHESIS
from kyanite.keys import LARGEST_KEY_FILE
from kyanite.peers import peer_figures
from kyanite.programs.scheme_file import read_declaration
from kyanite.sim import DEFAULT_MAX_CYCLES
from kyanite.sim.trace import MAX_TRACE_EVENTS
from kyanite.vectors import files as vector_files
from tests.cli.picture import PICTURE, picture
from tests.programs.performance import recorded

ROOT = Path(__file__).resolve().parents[2]
PAGES = {
    path.relative_to(ROOT).as_posix(): path.read_text(encoding="utf-8")
    for path in [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
}
COMMANDS = typer.main.get_command(app).commands
_FENCED = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def run_command(command):
    """The exit status and all output. A plain `kyanite` command is spared a new process."""
    if command.startswith("kyanite ") and not re.search(r"[|<>$*;&#]", command):
        output = io.StringIO()
        with redirect_stdout(output), redirect_stderr(output), pytest.raises(SystemExit) as stop:
            main(shlex.split(command)[1:])
        return stop.value.code or 0, output.getvalue()
    finished = subprocess.run(
        ["bash", "-c", f'kyanite() {{ "$PYTHON" -m kyanite "$@"; }}; {command}'],
        env=os.environ | {"PYTHON": sys.executable},
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        check=False,
    )
    return finished.returncode, finished.stdout


def run_session(session):
    examples = re.findall(
        r"^\$ (.*)\n((?:(?!\$ ).*\n)*)", session.replace("\\\n", ""), re.MULTILINE
    )
    assert examples
    for command, expected in examples:
        status, output = run_command(command)
        matches = doctest.OutputChecker().check_output(expected, output, doctest.ELLIPSIS)
        assert matches, f"{command}\n{output}"
        assert status == 0 or expected.startswith("error"), command


@pytest.mark.parametrize(
    "page", [page for page, text in PAGES.items() if re.search("```(console|python)", text)]
)
def test_examples(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {}
    for language, block in _FENCED.findall(PAGES[page]):
        if language == "console":
            run_session(block)
        elif language == "python":
            exec(block, names)
        elif file := re.match(r"# (\w+\.\w+)\n", block):
            Path(file[1]).write_text(block, encoding="utf-8")


@pytest.mark.parametrize("page", PAGES)
def test_commands_options_and_make_targets_exist(page):
    text = PAGES[page].replace("\\\n", "")
    for name, rest in re.findall(r"(?:^|`)kyanite ([a-z][a-z-]*)([^`|#\n]*)", text, re.MULTILINE):
        known = {flag for each in COMMANDS[name].params for flag in each.opts + each.secondary_opts}
        assert set(re.findall(r" (--[a-z0-9-]+)", rest)) <= known | {"--help"}, name + rest
    targets = re.findall(r"^([a-z-]+):", (ROOT / "Makefile").read_text(), re.MULTILINE)
    fenced = "".join(block for _, block in _FENCED.findall(text))
    named = re.findall(r"`make ([a-z-]+)", text) + re.findall(r"(?m)^make ([a-z-]+)", fenced)
    assert set(named) <= set(targets)


@pytest.mark.parametrize("page", PAGES)
def test_paths_and_modules_exist(page):
    folders = "analysis|asm|docs|editors|host|hw|isa|kyanite|openlane|programs|sim|tests"
    paths = re.findall(rf"(?<=[` ])((?:{folders})/[\w./*-]*)(?=[`\s])", PAGES[page])
    patterns = (path.rstrip("./").replace("lanesN", "lanes?") for path in paths)
    assert [pattern for pattern in patterns if not any(ROOT.glob(pattern))] == []
    modules = re.findall(r"python -m ([\w.]+)", PAGES[page])
    assert [module for module in modules if not find_spec(module)] == []


@pytest.mark.parametrize("page", PAGES)
def test_links_lead_somewhere(page):
    prose = _FENCED.sub("", PAGES[page])
    for link in re.findall(r"\]\((?!https?:)([^)\s]+)\)", re.sub(r"`[^`]*`", "", prose)):
        name, _, anchor = link.partition("#")
        target = (ROOT / page).parent / name if name else ROOT / page
        assert target.exists(), link
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]


def test_example_declaration_is_valid(tmp_path):
    (block, *_) = [
        text for kind, text in _FENCED.findall(PAGES["docs/schemes.md"]) if kind == "toml"
    ]
    (tmp_path / "scheme.toml").write_text(block)
    assert len(read_declaration(tmp_path / "scheme.toml")) == 2


def test_every_command_and_public_name_is_documented():
    assert [name for name in COMMANDS if f"## {name}" not in PAGES["docs/cli.md"]] == []
    for name in kyanite.__all__:
        assert getattr(kyanite, name)
        assert re.search(rf"\b{name}\b", PAGES["docs/api.md"]), name


def test_the_stated_limits_are_the_real_ones():
    stated = re.findall(r"(?m)\| ([\d,]+)( MiB)? \|$", PAGES["docs/input.md"])
    assert [int(digits.replace(",", "")) << 20 * bool(unit) for digits, unit in stated] == [
        *(limits.SOURCE_BYTES, limits.NESTING, limits.EXPANSION, limits.EXPRESSION_DEPTH),
        *(limits.EVALUATION, limits.INTEGER_BITS, limits.LIST_LENGTH, limits.PLACED),
        *(limits.ERRORS, limits.EXTERNAL_BYTES, limits.EXTERNAL_TOTAL_BYTES, limits.IMAGE_BYTES),
        *(vector_files.LARGEST_FILE, vector_files.MOST_FIELDS, ports.LARGEST_FILE),
        *(LARGEST_KEY_FILE, DEFAULT_MAX_CYCLES, MAX_TRACE_EVENTS),
    ]


def test_readme_links_every_page():
    assert [page for page in PAGES if f"({page})" not in PAGES["README.md"]] == ["README.md"]


def test_readme_cycles_are_the_recorded_ones():
    row = r"(?m)^\| `(\S+/\S+)`.*? \| ([\d,]+) \| ([\d,]+) \|$"
    rows = re.findall(row, PAGES["README.md"])
    assert rows
    for program, ours, theirs in rows:
        measured = recorded("whole")[f"{program} 4"]
        (kali,) = (peer for peer in peer_figures(program) if peer.name == "KaLi")
        assert ours == f"{round(measured['first_attempt_cycles'] or measured['cycles'], -2):,}"
        assert f" {round(measured['cycles'], -2):,} " in PAGES["README.md"], program
        assert theirs == f"{kali.first_attempt_cycles or kali.cycles:,}", program


def test_readme_area_clock_and_energy_are_todays():
    build = json.loads(SYNTHESIS.read_text(encoding="utf-8"))["lanes4"]
    routed = json.loads((ROOT / "openlane/results/summary.json").read_text())["fmax_mhz"]
    for figure in (
        *(f"{routed[corner]:.0f} MHz" for corner in ("tt", "ss")),
        f"{build['logic_kge']:.0f} kGE",
        f"{1000 / build['longest_path_ns']:.0f} MHz",
        f"{kyanite.profile('ml-kem-768/encaps').energy_nj / 1000:.1f} µJ",
    ):
        assert f" {figure} " in PAGES["README.md"]


def test_readme_picture_is_todays():
    assert PICTURE.read_text(encoding="utf-8") == picture(), "run python -m tests.cli.picture"


def test_readme_starting_points_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("programs").symlink_to(ROOT / "programs")
    commands = re.findall(r"\| `(kyanite [^`]+)` \|", PAGES["README.md"])
    assert len(commands) == 4
    for command in commands:
        status, output = run_command(command)
        assert status == 0, output
