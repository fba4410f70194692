"""The tests of an ACVP suite: one `internalProjection`, or a `prompt` with its `expectedResults`.

A file holds one vector set, or an array of them behind the protocol's header.
"""

import json
from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

from kyanite.vectors.cases import UnusableFileError, VectorError
from kyanite.vectors.files import read_vector_text

_PROMPT, _ANSWERS, _WHOLE = "prompt", "expectedResults", "internalProjection"
_PAPERWORK = ("registration", "validation")
_HEADER_KEYS = {"acvVersion", "jwt", "url"}
_REMARKS = {"deferred", "reason"}
_Fields = dict[str, Any]


class Entry(NamedTuple):
    """One test's own fields, those of its group and set, and which of its own are answers."""

    own: _Fields
    inherited: _Fields
    answers: frozenset[str] = frozenset()


def read_suite(path: Path, text: str) -> dict[str, Entry]:
    """Each test by its name within the suite."""
    entries = _entries(path, text)
    if (partner := _partner(path)) is None:
        return entries
    try:
        others = _entries(partner, read_vector_text(partner))
    except UnusableFileError as error:
        raise VectorError(f"{error}, yet it is the other half of {path}") from None
    if unmatched := sorted(entries.keys() ^ others.keys()):
        raise VectorError(f"{path} and its other half differ: only one has {unmatched[0]}")
    prompt, answers = (entries, others) if _PROMPT in path.name else (others, entries)
    return {name: _joined(f"{path} {name}", prompt[name], answers[name]) for name in prompt}


def pair_of(path: Path) -> Path:
    """The same path for a file and its other half."""
    return path.with_name(path.name.replace(_ANSWERS, _PROMPT))


def suite_of(path: Path) -> Path:
    """The same path for all the files that should hold the same tests."""
    name = path.name.replace(_PROMPT, _WHOLE).replace(_ANSWERS, _WHOLE)
    return path.with_name(name.removesuffix(".gz")) if _WHOLE in name else path


def is_paperwork(path: Path) -> bool:
    """Whether it is named as the files without tests are that NIST puts beside a suite."""
    return any(word in path.name for word in _PAPERWORK)


def _partner(path: Path) -> Path | None:
    for own, other in ((_PROMPT, _ANSWERS), (_ANSWERS, _PROMPT)):
        if own in path.name:
            name = path.name.replace(own, other)
            plain = name.removesuffix(".gz")
            for partner in map(path.with_name, (name, plain, f"{plain}.gz")):
                if partner.exists():
                    return partner
            raise UnusableFileError(path, f"is half of a test suite; put {plain} beside it")
    return None


def _joined(name: str, prompt: Entry, answers: Entry) -> Entry:
    asked, answered = prompt.inherited | prompt.own, answers.inherited | answers.own
    for key in (*prompt.own, *answers.own, "algorithm", "mode", "parameterSet"):
        if key in asked and key in answered and _plain(asked[key]) != _plain(answered[key]):
            raise VectorError(f"{name}: the two halves of the suite differ in {key!r:.40}")
    new = answers.own.keys() - asked.keys() - _REMARKS
    return Entry(answers.own | prompt.own, answers.inherited | prompt.inherited, frozenset(new))


def _plain(value: object) -> str:
    return str(value).strip().lower()


def _entries(path: Path, text: str) -> dict[str, Entry]:
    entries: dict[str, Entry] = {}
    for prefix, vector_set in _vector_sets(path, _parsed(path, text)).items():
        for group in _members(path, vector_set, "testGroups"):
            inherited = vector_set | group
            for test in _members(path, group, "tests"):
                name = f"{prefix}tgId {group.get('tgId')} tcId {test.get('tcId')}"
                if name in entries:
                    raise VectorError(f"{path} has {name} twice")
                entries[name] = Entry(test, inherited)
    return entries


def _parsed(path: Path, text: str) -> object:
    def without_losses(pairs: list[tuple[str, Any]]) -> _Fields:
        """Left to itself, the parser keeps the last of two values, and the first goes unchecked."""
        fields = dict(pairs)
        for key, value in pairs if len(fields) < len(pairs) else ():
            if fields[key] != value:
                raise VectorError(f"{path} gives {key!r:.40} twice in one object")
        return fields

    try:
        return json.loads(text, object_pairs_hook=without_losses)
    except (ValueError, RecursionError) as error:
        raise VectorError(f"{path} is not valid JSON: {error}") from None


def _vector_sets(path: Path, document: Any) -> dict[str, Any]:
    """Each set, under what its tests' names begin with. An array may hold whole messages too."""
    outer = document if isinstance(document, list) else [document]
    items = [item for each in outer for item in (each if isinstance(each, list) else [each])]
    if not any(isinstance(item, dict) and "testGroups" in item for item in items):
        raise UnusableFileError(path, "is not an ACVP file of tests: it has no 'testGroups'")
    sets = [item for item in items if not _is_header(item)]
    if len(sets) == 1:
        return {"": sets[0]}
    # The two halves may list their sets in different orders, so a number of their own is best.
    by_number = {f"vsId {each['vsId']} ": each for each in sets if _has(each, {"vsId"})}
    by_place = {f"set {place} ": each for place, each in enumerate(sets, 1)}
    return by_number if len(by_number) == len(sets) else by_place


def _is_header(item: object) -> bool:
    return _has(item, _HEADER_KEYS) and not _has(item, {"testGroups", "algorithm"})


def _has(item: object, keys: set[str]) -> bool:
    return isinstance(item, Mapping) and not keys.isdisjoint(item)


def _members(path: Path, parent: object, key: str) -> list[_Fields]:
    members = parent.get(key) if isinstance(parent, dict) else None
    if not isinstance(members, list) or not all(isinstance(each, dict) for each in members):
        raise VectorError(f"{path} is not an ACVP file: it lacks a list of objects '{key}'")
    return members
