"""Turning what people type in TOML files and forms into checked structs."""

import re
import tomllib
from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, TypeVar, cast

import msgspec
from msgspec import inspect

from tui_explorer.errors import ExplorerError, located, suggest

Form = TypeVar("Form")
OTHER_NAMES = {"learning_rate": "alpha", "lr": "alpha", "discount": "gamma"}
NOT_EFFECTS = {"start": "A start needs no effect: put S on the map."} | dict.fromkeys(
    ("goal", "terminal", "pit"), 'Write effect = "end".'
)
SHAPES: dict[type, type] = {
    inspect.ListType: list,
    inspect.DictType: dict,
    inspect.StructType: dict,
    inspect.FloatType: float,
}


def parse_toml(text: str) -> dict[str, Any]:
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cure = 'Write key = value, with text and fractions in "quotes", decimals like 0.5 and dates like 2027-01-31.'
        at = re.search(r"at line (\d+)", str(error))
        quoted = f" in {text.split(chr(10))[int(at[1]) - 1][:60]!r}" if at else ""  # repr shows odd spaces
        raise ExplorerError(f"this is not valid TOML: {error}{quoted}", cure) from None


def convert(data: object, form: type[Form], place: str = "") -> Form:
    """Check `data` against a struct or a bounded type. Keys and fixed words may be in any letter case."""
    checked = _checked_at(place, data, _type_info(form)) if place else _checked(data, _type_info(form))
    return msgspec.convert(checked, form, dec_hook=_custom)


def convert_keys(table: Mapping[str, object], forms: Mapping[str, Any]) -> dict[str, Any]:
    """For a table whose keys are not known in advance. They come in the order of `forms`; None leaves one out."""
    checked = _checked_keys(table, {name: _optional_info(form) for name, form in forms.items()})
    return {name: checked[name] for name in forms if checked.get(name) is not None}


def decode(text: str | bytes, form: type[Form]) -> Form:
    """JSON that this program stored. It raises msgspec.DecodeError."""
    return msgspec.json.decode(text, type=form, dec_hook=_custom)


def _custom(form: Any, table: Any) -> object:
    """A type that is not a struct checks its own keys, in `of`."""
    try:
        return form.of(**table)
    except ExplorerError as error:
        raise ValueError(str(error)) from None


def convert_parts(typed: Mapping[str, object], form: type[Form]) -> Form:
    """A struct from those of some flags or fields that are its own and are filled in."""
    names = [field.name for field in msgspec.structs.fields(cast(Any, form))]
    return convert({name: typed[name] for name in names if typed.get(name) not in (None, "")}, form)


def key_name(typed: str) -> str:
    return re.sub(r"[- ]", "_", typed.strip().lower())


def read_number(typed: Any) -> float:
    """Like `float`, but text may also be a fraction such as "1/3"."""
    if isinstance(typed, str) and "/" in typed:
        numerator, denominator = typed.split("/")
        return float(numerator) / float(denominator)
    return float(typed)


_type_info: Callable[[Any], inspect.Type] = cache(inspect.type_info)
_optional_info: Callable[[Any], inspect.Type] = cache(lambda form: inspect.type_info(form | None))


def _checked(value: object, kind: inspect.Type) -> object:
    """msgspec would refuse the same input, but without the place and the cure."""
    match kind:
        case inspect.UnionType(types=types):
            kinds = [each for each in types if not isinstance(each, inspect.NoneType)]
            fitting = [each for each in kinds if SHAPES.get(type(each)) is type(value)]
            return None if value is None else _checked(value, (fitting or kinds)[0])
        case inspect.StructType():
            return _checked_struct(_expect(value, dict, "a table of keys"), kind)
        case inspect.CustomType(cls=form):
            return cast(Any, form).of(**_expect(value, dict, "a table of keys"))
        case inspect.DictType(value_type=inner):
            items = _expect(value, dict, 'a table of keys, such as { go = "B" }').items()
            return {key: _checked_at(key, item, inner) for key, item in items}
        case inspect.ListType(item_type=inner):
            items = enumerate(
                _expect(
                    value, list, "[[double brackets]]" if isinstance(value, dict) else "a list in [brackets]"
                ),
                1,
            )
            return [_checked_at(f"item {index}", item, inner) for index, item in items]
        case inspect.LiteralType(values=words):
            word, known = key_name(str(value)), {key_name(str(each)): each for each in words}
            if word not in known:
                cure = NOT_EFFECTS.get(word) if "restart" in words else None
                raise ExplorerError(
                    f"unknown value '{value}'", cure or suggest(word.replace("_", "-"), map(str, words))
                )
            return known[word]
        case inspect.FloatType() | inspect.IntType():
            return _checked_number(value, kind)
        case inspect.StrType():  # TOML makes text of the 2 in [states.2], so `to = 2` must match it
            return str(value) if type(value) is int else _expect(value, str, 'text in "quotes"')
        case inspect.BoolType():
            return _expect(value, bool, "true or false")
    return value


def _checked_at(place: str, value: object, kind: inspect.Type) -> object:
    with located(place):
        return _checked(value, kind)


def _expect(value: object, kind: type, wanted: str) -> Any:
    if not isinstance(value, kind):
        raise ExplorerError(f"{repr(value)[:40]} does not fit here", f"Write {wanted}.")
    return value


def _checked_keys(table: Mapping[str, object], kinds: Mapping[str, inspect.Type]) -> dict[str, object]:
    checked: dict[str, object] = {}
    for typed, value in table.items():
        key = key_name(typed)
        if key not in kinds:
            is_misplaced = "training" in kinds and key in (
                "alpha",
                "gamma",
                "epsilon",
                "algorithm",
                "episodes",
            )
            cure = (
                "Put it under a [training] line."
                if is_misplaced
                else suggest(OTHER_NAMES.get(key, key), kinds)
            )
            raise ExplorerError(f"unknown key '{typed}'", cure)
        if key in checked:
            raise ExplorerError(f"the key '{key}' is given twice", "Keep one of them.")
        checked[key] = _checked_at(key, value, kinds[key])
    return checked


def _checked_struct(table: dict[str, object], kind: inspect.StructType) -> dict[str, object]:
    fields = {field.encode_name: field for field in kind.fields}
    checked = _checked_keys(table, {key: field.type for key, field in fields.items()})
    for key, field in fields.items():
        if field.required and key not in checked:
            raise ExplorerError(
                f"the key '{key}' is missing", "Add it. A key belongs to the last [table] above it."
            )
    return checked


def _checked_number(value: Any, kind: inspect.FloatType | inspect.IntType) -> float:
    whole = isinstance(kind, inspect.IntType)
    least, most = kind.ge if kind.gt is None else kind.gt, kind.le
    assert least is not None and most is not None, "every number in a form has bounds"
    span = f"from {least:,.15g} to" if kind.gt is None else f"above {least:,.15g}, up to"
    cure = f"Give a {'whole number' if whole else 'number'} {span} {most:,.15g}."
    try:
        number = read_number(value)
    except (TypeError, ValueError, ArithmeticError):
        raise ExplorerError(f"{repr(value)[:40]} is not a number", cure) from None
    # Phrased so that NaN fails too.
    if isinstance(value, bool) or not least <= number <= most or number == kind.gt or (whole and number % 1):
        raise ExplorerError(f"{value} is out of range", cure)
    return int(number) if whole else number
