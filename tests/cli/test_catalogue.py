"""Declarations, the cache of images, `list` and `bench`."""

import pytest

import kyanite
from kyanite.programs import DeclarationError, images
from kyanite.programs.declarations import Draw, read_declaration

DECLARATION = """
format = 1
title = "Toy"
kind = "hash"
status = "withdrawn"
source = "toy.kasm"
defines = { A = 1, B = 2 }
operations.hash = { defines = { C = 3 } }
rsp = { header = "Toy", keygen = [["d", "z:16"]] }

[sets.toy-1]
[sets.toy-2]
defines.B = 5
rsp.header = "Toy2"
operations.hash.source = "other.kasm"
"""

PORTS = {
    "keygen": {"kem": ((), ("ek", "dk")), "signature": ((), ("pk", "sk"))},
    "encaps": {"kem": (("ek",), ("c", "k"))},
    "decaps": {"kem": (("dk", "c"), ("k",))},
    "sign": {"signature": (("sk", "message"), ("signature",))},
    "verify": {"signature": (("pk", "message", "signature"), ())},
    "hash": {"hash": (("message",), ("digest",))},
}


def declare(folder, text=DECLARATION):
    (folder / "scheme.toml").write_text(text)
    return read_declaration(folder / "scheme.toml")


def test_sets_inherit_and_override(tmp_path):
    one, two = declare(tmp_path)
    assert one.programs["hash"].defines == {"A": 1, "B": 2, "C": 3}
    assert two.programs["hash"].defines == {"A": 1, "B": 5, "C": 3}
    assert one.programs["hash"].source == tmp_path / "toy.kasm"
    assert two.programs["hash"].source == tmp_path / "other.kasm"
    assert two.rsp.header == "Toy2"
    assert two.rsp.calls["keygen"] == [[Draw("d", None), Draw("z", 16)]]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("format = 1", "format = 2", "format = 1"),
        ('title = "Toy"', "", "sets.toy-1.title is missing"),
        ('"withdrawn"', '"retired"', "status must be 'standard', .* not 'retired'"),
        ('"hash"\n', '"kem"\n', "lacks the operation 'keygen'"),
        ("defines.B = 5", "define.B = 5", "unknown key 'define'"),
        ("A = 1", 'A = "one"', "defines.A must be a whole number"),
        ('[["d", "z:16"]]', '["d"]', "a list of inputs"),
        ("[sets.toy-1]", "[sets", "line 11"),
    ],
)
def test_bad_declarations_name_their_fault(tmp_path, old, new, cause):
    with pytest.raises(DeclarationError, match=cause):
        declare(tmp_path, DECLARATION.replace(old, new))


@pytest.mark.parametrize("scheme", kyanite.schemes(), ids=lambda scheme: scheme.name)
def test_built_in_programs_have_the_ports_that_the_tools_use(scheme):
    for operation, program in scheme.programs.items():
        image = kyanite.load(program.name)
        inputs, outputs = PORTS.get(operation, {}).get(scheme.kind, ((), ()))
        assert set(inputs) <= {port.name for port in image.inputs}
        assert set(outputs) <= {port.name for port in image.outputs}
        for port in (*image.inputs, *image.outputs):
            assert port.secret or port.name not in ("dk", "sk", "k"), (program.name, port.name)


@pytest.fixture
def fresh_image(tmp_path, monkeypatch):
    """Loads the toy program as a new process would."""
    monkeypatch.setenv("KYANITE_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(images, "FOLDER", tmp_path)
    (tmp_path / "toy.kasm").write_text('include "size.kasm"\noutput digest[SIZE + A + B - C]\n')
    (tmp_path / "size.kasm").write_text("const SIZE = 8\n")
    program = declare(tmp_path)[0].programs["hash"]

    def load():
        monkeypatch.setattr(images, "_loaded", {})
        images._fingerprint.cache_clear()
        return images.image_of(program)

    yield load
    images._fingerprint.cache_clear()


def test_cached_image_is_used_until_an_included_file_changes(fresh_image, tmp_path, monkeypatch):
    first = fresh_image()
    with monkeypatch.context() as patch:
        patch.setattr(images, "_assemble", None)
        assert fresh_image() == first
    (tmp_path / "size.kasm").write_text("const SIZE = 9\n")
    assert fresh_image().outputs[0].size == 9
    assert len(list(tmp_path.rglob("*.kimg"))) == 1


def test_damaged_or_unwritable_cache_does_no_harm(fresh_image, tmp_path, monkeypatch):
    first = fresh_image()
    next(tmp_path.rglob("*.kimg")).write_bytes(b"damaged")
    assert fresh_image() == first
    monkeypatch.setenv("KYANITE_CACHE", str(tmp_path / "size.kasm"))
    assert fresh_image() == first


def test_list_shows_status_and_ports(cli):
    records = {each["program"]: each for each in cli("list", "--json").json}
    assert records["ml-kem-768/decaps"]["status"] == "standard"
    keygen = cli("list", "ML-KEM-768", "--json").json[0]
    assert keygen["outputs"]["dk"] == {
        "kind": "fixed",
        "size": 2400,
        "secret": True,
        "random": False,
    }


def test_plain_api_refuses_a_scheme_of_another_kind():
    with pytest.raises(kyanite.KyaniteError, match="is a kem, not a signature"):
        kyanite.Signature("ml-kem-768")


def test_bench_is_exact_and_the_same_on_the_rtl(cli):
    command = ["bench", "ml-kem-512/decaps", "--runs", 2, "--lanes", "2,4,8", "--json"]
    rows = cli(*command).json
    assert rows == cli(*command, "--backend", "rtl").json
    assert [row["lanes"] for row in rows] == [2, 4, 8]
    assert rows[0]["cycles"] > rows[1]["cycles"] > rows[2]["cycles"]
    for row in rows:
        assert row["bound_cycles"] < row["cycles"] < row["cycles_with_bus"]
        busiest = max(row["arithmetic_share"], row["stream_share"])
        assert busiest == pytest.approx(row["bound_cycles"] / row["cycles"], abs=0.002)


def test_bench_filter_does_not_change_a_figure(cli):
    whole = cli("bench", "ml-kem-512", "--runs", 3, "--json").json
    assert cli("bench", "ml-kem-5*/enc", "--runs", 3, "--json").json == whole[1:2]
    assert cli("bench", "rsa").refused("no program matches 'rsa'")
    assert cli("bench", "--lanes", "4,5").refused("not a list of 2, 4 and 8")
