"""The base of every config section, and the kinds of value that they share."""

import math
import operator
import re
from dataclasses import Field as Option
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, create_model, model_validator

from sievelab.options import kinds_of, options_of

Item = TypeVar("Item")

LIMITS = {"gt": "above", "ge": "at least", "lt": "below", "le": "at most"}

WORDS = {"null": None, "None": None, "true": True, "True": True, "false": False, "False": False}


def _typed(value: Any) -> Any:
    """YAML reads 1e-4 as text, and `--config` passes every nested value as text. Give them their types."""
    if isinstance(value, dict):
        return {key: _typed(item) for key, item in value.items()}
    if isinstance(value, list):
        return [_typed(item) for item in value]
    if not isinstance(value, str):
        return value
    if re.fullmatch(r"[-+]?(0|[1-9]\d*)", value):
        return int(value)
    if re.fullmatch(r"[-+]?(\d+\.\d*|\.\d+|\d+(?=[eE]))([eE][-+]?\d+)?", value):
        return float(value)
    return WORDS.get(value, value)


def _not_boolean(value: Any) -> Any:
    if isinstance(value, bool):
        raise ValueError(f"cannot be {value}")
    return value


def _distinct(items: list[Any]) -> list[Any]:
    for place, item in enumerate(items):
        if item in items[:place]:
            raise ValueError(f"lists {item!r} twice")
    return items


def _name(name: str) -> str:
    if not re.fullmatch(r"[A-Za-z0-9_][A-Za-z0-9_.+-]*", name):
        raise ValueError(f"{name!r} names files, so it may hold only letters, digits and _ . + -")
    return name


Count = Annotated[int, BeforeValidator(_not_boolean), Field(ge=1)]
Whole = Annotated[int, BeforeValidator(_not_boolean), Field(ge=0)]
Positive = Annotated[float, BeforeValidator(_not_boolean), Field(gt=0, allow_inf_nan=False)]
Fraction = Annotated[float, Field(gt=0, lt=1)]
Name = Annotated[str, AfterValidator(_name)]
Params = Annotated[dict[str, Any], BeforeValidator(_typed)]
Distinct = Annotated[list[Item], Field(min_length=1), AfterValidator(_distinct)]


class Section(BaseModel):
    """Unknown keys are refused. A study's defaults live in config/, and an option's in its declaration."""

    model_config = ConfigDict(extra="forbid", frozen=True, coerce_numbers_to_str=True)

    @model_validator(mode="before")
    @classmethod
    def _read_null(cls, given: Any) -> Any:
        if not isinstance(given, dict):
            return given
        return {key: None if value in ("null", "None") else value for key, value in given.items()}


def checked_type(option: Option[Any]) -> Any:
    """The annotation by which pydantic reads an option, from a flag's text, a keyword or config."""
    kinds = kinds_of(option)

    def read(given: Any) -> Any:
        if isinstance(given, str) and list[str] in kinds:
            return [name.strip() for name in given.split(",")]
        if isinstance(given, str) and tuple[str, ...] in kinds:
            return (given,)
        return given if bool in kinds else _not_boolean(given)

    def check(value: Any) -> Any:
        for limit, bound in option.metadata["limits"].items():
            if isinstance(value, int | float) and not (math.isfinite(value) and getattr(operator, limit)(value, bound)):
                raise ValueError(f"must be {LIMITS[limit]} {bound:,}, not {value}")
        return value

    return Annotated[option.type, BeforeValidator(read), AfterValidator(check)]


def section_of(*declarations: type) -> type[Section]:
    """A section with a key for each option of these dataclasses."""
    options = [option for declaration in declarations for option in options_of(declaration)]
    keys: dict[str, Any] = {option.name: (checked_type(option), option.default) for option in options}
    return create_model("Options", __base__=Section, **keys)
