"""Hashes of the code that a job runs. Rules carry them in `params`, so an edit reruns just the jobs concerned."""

import ast
import hashlib
import importlib.util
import sys
from collections.abc import Iterable, Iterator
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import NamedTuple

import sievelab
from sievelab.loading import split_target
from sievelab.locations import PACKAGE, WORKFLOW_ROOT

SCRIPTS = (WORKFLOW_ROOT / "scripts").resolve()

NUMERICAL = {
    "numpy": ["numpy"],
    "scipy": ["scipy"],
    "pandas": ["pandas"],
    "numba": ["numba", "llvmlite"],
    "cvxpy": ["cvxpy", "clarabel"],
    "sklearn": ["scikit-learn", "numpy", "scipy"],
}
"""The packages that sievelab computes with, each with the distributions whose upgrade can change a number."""

_distributions = cache(metadata.packages_distributions)


class Source(NamedTuple):
    digest: str
    imports: list[str]
    """Dotted names. Those of `from a import b` are both a and a.b, which may be a module."""


def fingerprint(*targets: str, files: Iterable[Path] = ()) -> str:
    """A hash of modules (or `module:name`, `file.py:name`) and all they import, comments and docstrings aside.

    Installed packages count by their versions: the numerical ones, and any that a target or a user's file names.
    `files` count by their bytes.
    """
    packages = {_place(target).partition(".")[0] for target in targets if not _place(target).endswith(".py")}
    parts = [hashlib.sha256(path.read_bytes()).hexdigest() for path in files]
    for path, root in _reached(*targets):
        imported = {module.partition(".")[0] for module in _read(path, root).imports}
        own = path.is_relative_to(PACKAGE) or path.parent == SCRIPTS
        packages |= imported & NUMERICAL.keys() if own else imported
        parts.append(_read(path, root).digest)
    parts += filter(None, map(_version, packages))
    return hashlib.sha256("".join(sorted(parts)).encode()).hexdigest()[:16]


def source_files(*targets: str) -> frozenset[Path]:
    """The targets' files, and those that they import from sievelab, their own package, or their own folder."""
    return frozenset(path for path, _ in _reached(*targets))


@cache
def _reached(*targets: str) -> frozenset[tuple[Path, Path]]:
    """Each file, with the folder from which its imports start."""
    found: set[tuple[Path, Path]] = set()
    waiting = [entry for target in targets for entry in _entry(target)]
    while waiting:
        if (entry := waiting.pop()) not in found:
            found.add(entry)
            waiting.extend(_imported(*entry))
    # The package's own __init__ only lists names, so adding one reruns nothing.
    return frozenset(found - {(PACKAGE / "__init__.py", PACKAGE.parent)})


def _place(target: str) -> str:
    return split_target(target)[0] if ":" in target else target


def _root(package: str) -> Path | None:
    """The folder that holds a top-level module, unless that is someone else's installed package."""
    if package == "sievelab":
        return PACKAGE.parent
    spec = importlib.util.find_spec(package)
    if not (spec and spec.origin) or {"site-packages", "dist-packages"} & set(Path(spec.origin).parts):
        return None
    return Path(spec.origin).parents[1 if spec.submodule_search_locations else 0]


def _entry(target: str) -> list[tuple[Path, Path]]:
    place = _place(target)
    if place.endswith(".py"):
        return [(Path(place).resolve(), Path(place).resolve().parent)]
    root = _root(place.partition(".")[0])
    return _files(place, root) if root else []


@cache
def _version(package: str) -> str:
    """Empty for sievelab, the standard library and what is not installed."""
    if package == "sievelab" or package in sys.stdlib_module_names:
        return ""
    try:
        return " ".join(map(metadata.version, NUMERICAL.get(package, [package])))
    except metadata.PackageNotFoundError:
        return "" if package in NUMERICAL else " ".join(map(metadata.version, _distributions().get(package, [])))


@cache
def _files(module: str, root: Path) -> list[tuple[Path, Path]]:
    """The files under `root` that importing a module runs: its own and its packages'."""
    above, stem = module.rpartition(".")[0], root / module.replace(".", "/")
    own = [(path, root) for path in (stem / "__init__.py", stem.with_suffix(".py")) if path.is_file()]
    return own + (_files(above, root) if above else [])


@cache
def _imported(path: Path, root: Path) -> list[tuple[Path, Path]]:
    found, modules = [], _read(path, root).imports
    for module in modules:
        if module.partition(".")[0] == "sievelab":
            found += _files(module, PACKAGE.parent)
        elif not path.is_relative_to(PACKAGE):  # Once installed, its neighbours are NumPy and the rest.
            found += _files(module, root)
    if path.name == "__init__.py" and "sievelab.loading.modules_of" in modules:  # It imports all that it holds.
        found += [(module, root) for module in path.parent.glob("*.py")]
    return found


@cache
def _read(path: Path, root: Path) -> Source:
    tree, package, modules = ast.parse(path.read_bytes(), path), path.relative_to(root).parts[:-1], []
    for node in _statements(tree):
        if isinstance(node, ast.Import):
            modules += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            above = package[: len(package) + 1 - node.level] if node.level else ()
            base = [*above, node.module] if node.module else above
            modules += [".".join(base), *(".".join([*base, alias.name]) for alias in node.names if alias.name != "*")]
            if node.module == "sievelab":
                modules += [sievelab.HOMES[alias.name] for alias in node.names if alias.name in sievelab.HOMES]
        elif body := getattr(node, "body", None):
            body[:] = [
                line for line in body if not (isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant))
            ]
    return Source(hashlib.sha256(ast.dump(tree).encode()).hexdigest(), list(filter(None, modules)))


def _statements(node: ast.AST) -> Iterator[ast.AST]:
    """The node and every statement in it that can run, inside functions too."""
    yield node
    for block in ("body", "orelse", "finalbody", "handlers", "cases"):
        for child in getattr(node, block, ()):
            if not (isinstance(child, ast.If) and getattr(child.test, "id", "") == "TYPE_CHECKING"):
                yield from _statements(child)
