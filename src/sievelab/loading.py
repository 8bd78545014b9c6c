"""Finding the code that a config entry names: `package.module:name`, or `path/to/file.py:name`."""

import hashlib
import importlib
import importlib.util
import pkgutil
import sys
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from sievelab.errors import SievelabError


def split_target(use: str) -> tuple[str, str]:
    """The module or file, and the name in it. `package.module.name` is accepted too."""
    place, _, name = use.rpartition(":" if ":" in use else ".")
    if not place or not name.isidentifier() or use.endswith(".py"):
        raise SievelabError(f"{use!r} must look like package.module:name or path/to/file.py:name")
    return place, name


def is_reference(value: object) -> bool:
    """Whether a parameter's value names code in its turn, as `{use: ..., params: ...}`."""
    return isinstance(value, Mapping) and isinstance(value.get("use"), str)


def load(use: str) -> Any:
    place, name = split_target(use)
    try:
        module = _load_file(Path(place)) if place.endswith(".py") else importlib.import_module(place)
    except SievelabError:
        raise
    except (Exception, SystemExit) as error:
        raise SievelabError(f"cannot import {place}: {type(error).__name__}: {error}") from error
    if not hasattr(module, name):
        raise SievelabError(f"{place} has nothing called {name!r}")
    return getattr(module, name)


def modules_of(package: str) -> dict[str, ModuleType]:
    """Every module of a package, by its name, so that a new one need be entered nowhere."""
    names = sorted(found.name for found in pkgutil.iter_modules(sys.modules[package].__path__))
    return {name: importlib.import_module(f"{package}.{name}") for name in names}


def _load_file(path: Path) -> ModuleType:
    path = path.resolve()
    name = f"sievelab_plugin_{hashlib.sha256(bytes(path)).hexdigest()[:12]}"
    if name not in sys.modules:
        spec = importlib.util.spec_from_file_location(name, path)
        if not (path.is_file() and spec and spec.loader):
            raise SievelabError(f"{path}: no such file")
        if str(path.parent) not in sys.path:
            sys.path.append(str(path.parent))  # So that the file can import its neighbours, as a script would.
        sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(sys.modules[name])
        except BaseException:
            del sys.modules[name]
            raise
    return sys.modules[name]
