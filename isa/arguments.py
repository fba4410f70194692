"""Holds the arguments of public calls to their annotations, so that a mistake is named at once.

An annotation is read as a caller would read it, not as mypy does: NumPy's integers are whole
numbers, a bytearray is bytes, and a range, a set or an array will do for a list.
"""

import functools
import inspect
import numbers
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from decimal import Decimal
from types import NoneType, UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from kyanite.isa.errors import InputError

_Function = TypeVar("_Function", bound=Callable[..., Any])

_BYTES = (bytes, bytearray, memoryview)
#: For each plain annotation, what it is called and the classes that will do for it.
_PLAIN: dict[object, tuple[str, tuple[type, ...]]] = {
    NoneType: ("None", (NoneType,)),
    int: ("a whole number", (numbers.Integral,)),
    float: ("a number", (numbers.Real, Decimal)),
    str: ("text", (str,)),
    os.PathLike: ("a path", (os.PathLike,)),
    Callable: ("a function", (cast(type, Callable),)),
    **dict.fromkeys(_BYTES, ("bytes", _BYTES)),
}


class ArgumentError(InputError, TypeError):
    """An argument of a public call is of the wrong type."""


def checked(function: _Function) -> _Function:
    """Makes a function or a method raise `ArgumentError` for an argument of the wrong type."""

    @functools.cache  # at the first call, when every name in the annotations exists
    def declared() -> tuple[inspect.Signature, dict[str, Any]]:
        return inspect.signature(function), get_type_hints(function)

    @functools.wraps(function)
    def call(*arguments: object, **keywords: object) -> object:
        signature, hints = declared()
        try:
            bound = signature.bind(*arguments, **keywords)
        except TypeError as error:
            raise ArgumentError(f"{function.__qualname__}: {error}") from None
        given = bound.arguments
        for name in (name for name in given if name in hints):
            kind = signature.parameters[name].kind
            if kind is inspect.Parameter.VAR_KEYWORD:
                for keyword, value in given[name].items():
                    check_argument(keyword, value, hints[name])
            elif kind is inspect.Parameter.VAR_POSITIONAL:
                check_argument(name, given[name], Iterable[hints[name]])  # type: ignore[valid-type]
            else:
                given[name] = _as_whole_number(given[name], hints[name])
                check_argument(name, given[name], hints[name])
        return function(*bound.args, **bound.kwargs)

    return cast(_Function, call)


def check_argument(name: str, value: object, annotation: object) -> None:
    """Raises `ArgumentError` unless `value`, and all that it holds, fits the annotation."""
    choices = _choices(annotation)
    errors = []
    for choice in choices:
        if _is_instance(value, choice):
            try:
                _check_contents(name, value, choice)
            except ArgumentError as error:
                errors.append(error)
            else:
                return
    if errors:
        raise errors[0]
    wanted = " or ".join(dict.fromkeys(map(_called, choices)))
    found = "None" if value is None else type(value).__name__
    raise ArgumentError(f"`{name}` must be {wanted}, not {found}")


def _as_whole_number(value: object, annotation: object) -> object:
    """People write a million as 1e6."""
    if isinstance(value, float) and value.is_integer():
        choices = _choices(annotation)
        return int(value) if int in choices and float not in choices else value
    return value


def _choices(annotation: object) -> tuple[Any, ...]:
    if get_origin(annotation) in (Union, UnionType):
        return tuple(each for part in get_args(annotation) for each in _choices(part))
    if get_origin(annotation) is Literal:  # which values are known is for the function to say
        return tuple(map(type, get_args(annotation)))
    return (annotation,)


def _class_of(annotation: object) -> Any:
    """Any mapping stands for every other, and likewise any collection."""
    origin = get_origin(annotation) or annotation
    if origin in _PLAIN:
        return origin
    if origin is Any or not isinstance(origin, type):
        return object
    if origin.__module__ in ("builtins", "collections.abc") and issubclass(origin, Iterable):
        return Mapping if issubclass(origin, Mapping) else Iterable
    return origin


def _is_instance(value: object, annotation: object) -> bool:
    wanted = _class_of(annotation)
    if wanted is bool:
        return isinstance(value, int | None) or type(value).__name__ == "bool"  # or NumPy's
    if wanted is Iterable:  # text and bytes can be iterated, but never in the sense that is meant
        return isinstance(value, Iterable) and not isinstance(value, (str, *_BYTES))
    return isinstance(value, _PLAIN[wanted][1] if wanted in _PLAIN else wanted)


def _check_contents(name: str, value: object, annotation: object) -> None:
    wanted, parts = _class_of(annotation), get_args(annotation)
    if wanted is Mapping and parts and isinstance(value, Mapping):
        for key, each in value.items():
            check_argument(f"{name}.keys()", key, parts[0])
            check_argument(f"{name}[{key!r}]", each, parts[1])
    elif wanted is Iterable and parts and isinstance(value, Collection):  # spares a generator
        alike = len(parts) == 1 or parts[1] is ...
        if not alike and len(value) != len(parts):
            raise ArgumentError(f"`{name}` must hold {len(parts)} values, not {len(value)}")
        for index, each in enumerate(value):
            check_argument(f"{name}[{index}]", each, parts[0 if alike else index])


def _called(annotation: object) -> str:
    wanted = _class_of(annotation)
    if wanted in _PLAIN:
        return _PLAIN[wanted][0]
    names = {bool: "True or False", Mapping: "a dictionary", Iterable: "a list"}
    return names.get(wanted, f"{'an' if wanted.__name__[0] in 'AEIOU' else 'a'} {wanted.__name__}")
