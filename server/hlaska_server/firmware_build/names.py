"""Lets all modules share a few short names for their parameters and private members.

A `_private` name must not be reached through a string.
"""

import ast
import builtins
from collections.abc import Collection, Iterable, Iterator

from hlaska_server.firmware_build.trees import Modules, walk

_Definition = ast.FunctionDef | ast.ClassDef


def _is_private(name: str) -> bool:
    return name.startswith("_") and not name.startswith("__")


def _identifiers(nodes: Iterable[ast.AST]) -> Iterator[tuple[ast.AST, str]]:
    """Each node that holds a name, and the field that holds it."""
    for node in nodes:
        if isinstance(node, ast.Name):
            yield node, "id"
        elif isinstance(node, ast.arg):
            yield node, "arg"
        elif isinstance(node, ast.Attribute):
            yield node, "attr"
        elif isinstance(node, _Definition | ast.ExceptHandler) and node.name:
            yield node, "name"


def _fixed_names(modules: Modules) -> set[str]:
    """Names that cross from one module to another, and so must stay as they are."""
    fixed = set(dir(builtins))
    bases: set[str] = set()
    for tree in modules.values():
        own = {node.name for node in walk(tree) if isinstance(node, ast.ClassDef)}
        for node in walk(tree):
            match node:
                case ast.keyword(arg=str(name)):
                    fixed.add(name)
                case ast.alias(name=name, asname=other):
                    fixed.update((name, other or name))
                case ast.Global(names=names) | ast.Nonlocal(names=names):
                    fixed.update(names)
                case ast.ClassDef():
                    bases |= {ast.unparse(base).split(".")[-1] for base in node.bases} - own
                case ast.Attribute(attr=name) if _is_private(name):
                    if ast.unparse(node.value) != "self":
                        fixed.add(name)
    for tree in modules.values():
        if any(isinstance(node, ast.ClassDef) and node.name in bases for node in tree.body):
            found = (getattr(*each) for each in _identifiers(walk(tree)))
            fixed.update(name for name in found if _is_private(name))
    return fixed


def share_names(modules: Modules, entries: Collection[str]) -> None:
    fixed = _fixed_names(modules)
    for module, tree in modules.items():
        if module in entries:
            continue
        nodes = list(walk(tree))
        scopes = [tree] + [node for node in nodes if isinstance(node, ast.ClassDef)]
        members = {
            getattr(*each)
            for scope in scopes
            for statement in scope.body
            for each in _identifiers(
                [statement] if isinstance(statement, _Definition) else walk(statement)
            )
        }
        parameters = {node.arg for node in nodes if isinstance(node, ast.arg)} - members - {"self"}
        short: dict[str, str] = {}
        for node, field in _identifiers(nodes):
            name = getattr(node, field)
            if name not in fixed and (
                _is_private(name) or (name in parameters and field != "attr")
            ):
                setattr(node, field, short.setdefault(name, f"_{len(short)}"))
