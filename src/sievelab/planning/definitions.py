"""What the names of methods and scenarios stand for, once the user's definitions are laid over the built-in ones."""

import inspect
from collections.abc import Callable, Mapping
from typing import Any

from sievelab.errors import SievelabError
from sievelab.loading import load
from sievelab.methods.registry import Definition
from sievelab.planning.config import suggestion
from sievelab.planning.schema import UserDefinition


def resolve(
    kind: str, name: str, given: Mapping[str, UserDefinition], built_in: Mapping[str, Definition]
) -> Definition:
    """The definition of a `method` or `scenario`. `use` may name a built-in one, to run it with other parameters."""
    if name not in given:
        if name not in built_in:
            raise SievelabError(f"unknown {kind} {name!r}; {suggestion(name, [*built_in, *given])}")
        return built_in[name]
    use = given[name].use or name
    if use not in built_in and not given[name].use:
        raise SievelabError(
            f"{kind}_definitions.{name} needs `use`, as it is not built in; {suggestion(name, built_in)}"
        )
    base = built_in.get(use, Definition(use))
    return Definition(base.use, {**base.params, **given[name].params})


def loaded(place: str, definition: Definition, supplied: tuple[str, ...]) -> Callable[..., Any]:
    """The definition's code, after checking that it takes the parameters. `supplied` are those that sievelab passes."""
    try:
        code = load(definition.use)
    except SievelabError as error:
        raise SievelabError(f"{place}.use: {error}") from None
    if not callable(code):
        raise SievelabError(f"{place}.use: {definition.use} is not a function or class")
    parameters = inspect.signature(code).parameters
    open_ended = any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values())
    known = [name for name in parameters if name not in supplied]
    for name in definition.params:
        if name in supplied or not (name in known or open_ended):
            raise SievelabError(f"{place}.params.{name}: unknown parameter; {suggestion(name, known)}")
    return code
