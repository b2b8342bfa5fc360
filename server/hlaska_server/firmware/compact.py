"""Makes the firmware fit the box's heap, so that its source can stay readable.

MicroPython copies all that it imports into the heap, and keeps every distinct name there for good.
So, before compiling: put constants' values in place of their names, leave out what only HQ uses,
and let all modules share a few short names for their parameters and private members.

It relies on two rules: an UPPER_CASE number is never assigned twice, and a `_private` name is
never reached through a string. The portable tests also run on its output.
"""

import ast
import builtins
from collections.abc import Collection, Iterable, Iterator

Modules = dict[str, ast.Module]
_Definition = ast.FunctionDef | ast.ClassDef


def compact(sources: dict[str, str], entries: Collection[str]) -> dict[str, str]:
    """Sources by module name. Whatever the modules in `entries` define or use is kept."""
    modules = {name: _Bare().visit(ast.parse(text)) for name, text in sources.items()}
    while _inline_numbers(modules):
        pass
    while _drop_unused(modules, entries):
        pass
    _share_names(modules, entries)
    return {name: ast.unparse(ast.fix_missing_locations(tree)) for name, tree in modules.items()}


class _Bare(ast.NodeTransformer):
    """Drops what is there only for the type checker."""

    def visit_If(self, node: ast.If) -> ast.AST | list[ast.stmt]:
        self.generic_visit(node)
        typing = isinstance(node.test, ast.Name) and node.test.id == "TYPE_CHECKING"
        return (node.orelse or ast.Pass()) if typing else node

    def visit_arg(self, node: ast.arg) -> ast.AST:
        return ast.arg(node.arg)

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        node.returns = None
        return self.generic_visit(node)

    def visit_AnnAssign(self, node: ast.AnnAssign) -> ast.AST:
        return self.visit(ast.Assign([node.target], node.value)) if node.value else ast.Pass()

    def visit_Assign(self, node: ast.Assign) -> ast.AST:
        return ast.Pass() if _defined(node) == "__slots__" else self.generic_visit(node)


def _defined(statement: ast.stmt) -> str:
    """The one name that a statement defines, if that is all that it does."""
    match statement:
        case ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            return "" if statement.decorator_list else name
        case ast.Assign(targets=[ast.Name(id=name)]):
            return name
    return ""


def _imports(tree: ast.Module) -> dict[str, tuple[str, str]]:
    """Local name: (from which module, its name there)."""
    return {
        alias.asname or alias.name: (node.module or "", alias.name)
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom)
        for alias in node.names
    }


def _bindings(tree: ast.Module) -> list[str]:
    return [
        node.arg if isinstance(node, ast.arg) else node.id
        for node in ast.walk(tree)
        if isinstance(node, ast.arg)
        or (isinstance(node, ast.Name) and not isinstance(node.ctx, ast.Load))
    ]


def _numbers(tree: ast.Module) -> Iterator[tuple[str, int]]:
    bound = _bindings(tree)
    for statement in tree.body:
        if not isinstance(statement, ast.Assign):
            continue
        value = statement.value
        if isinstance(value, ast.Call) and ast.unparse(value.func) == "const":
            value = value.args[0]
        target = statement.targets[0]
        if isinstance(target, ast.Tuple) and isinstance(value, ast.Tuple):
            continue
        name = _defined(statement)
        arithmetic = ast.BinOp | ast.UnaryOp | ast.Constant | ast.operator | ast.unaryop
        plain = all(isinstance(node, arithmetic) for node in ast.walk(value))
        if name.isupper() and plain and bound.count(name) == 1:
            number = eval(compile(ast.fix_missing_locations(ast.Expression(value)), name, "eval"))
            # A larger number is an object of its own on the box, wherever it is written.
            if isinstance(number, int) and 0 <= number < 2**30:
                yield name, number


class _Inliner(ast.NodeTransformer):
    def __init__(self, name: str, tree: ast.Module, numbers: dict[tuple[str, str], int]) -> None:
        self.count = 0
        self._name = name
        self._numbers = numbers
        shadowed = set(_bindings(tree))
        self._imports = {k: v for k, v in _imports(tree).items() if k not in shadowed}

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return self._value(node, self._imports.get(node.id, (self._name, node.id)))

    def visit_Attribute(self, node: ast.Attribute) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.value, ast.Name) and node.value.id in self._imports:
            return self._value(node, (".".join(self._imports[node.value.id]), node.attr))
        return node

    def _value(self, node: ast.Name | ast.Attribute, origin: tuple[str, str]) -> ast.AST:
        if origin not in self._numbers or not isinstance(node.ctx, ast.Load):
            return node
        self.count += 1
        return ast.Constant(self._numbers[origin])


def _inline_numbers(modules: Modules) -> int:
    numbers = {(name, key): n for name, tree in modules.items() for key, n in _numbers(tree)}
    count = 0
    for name, tree in modules.items():
        inliner = _Inliner(name, tree, numbers)
        inliner.visit(tree)
        count += inliner.count
    return count


def _drop_unused(modules: Modules, entries: Collection[str]) -> int:
    """Top-level definitions and imports that nothing names."""
    imported: set[tuple[str, str]] = set()
    attributes: set[str] = set()  # of objects that could be any module
    for tree in modules.values():
        imports = _imports(tree)
        imported.update(imports.values())
        known = imports.keys() - set(_bindings(tree))
        for node in ast.walk(tree):
            match node:
                case ast.Attribute(value=ast.Name(id=owner)) if owner in known:
                    imported.add((".".join(imports[owner]), node.attr))
                case ast.Attribute(value=ast.Name(id="self")):
                    pass
                case ast.Attribute():
                    attributes.add(node.attr)
    dropped = 0
    for name, tree in modules.items():
        if name in entries:
            continue
        used = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and _is_read(n)}
        used |= {member for module, member in imported if module == name}
        for statement in list(tree.body):
            if isinstance(statement, ast.ImportFrom):
                names = [a for a in statement.names if (a.asname or a.name) in used]
                dropped += len(statement.names) - len(names)
                statement.names = names
                unused = not names
            else:
                defined = _defined(statement)
                unused = bool(defined) and defined not in used and defined not in attributes
            if unused:
                tree.body.remove(statement)
                dropped += 1
    return dropped


def _is_read(node: ast.Name) -> bool:
    return not isinstance(node.ctx, ast.Store)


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
        own = {node.name for node in ast.walk(tree) if isinstance(node, ast.ClassDef)}
        for node in ast.walk(tree):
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
            names = (getattr(*each) for each in _identifiers(ast.walk(tree)))
            fixed.update(name for name in names if _is_private(name))
    return fixed


def _share_names(modules: Modules, entries: Collection[str]) -> None:
    fixed = _fixed_names(modules)
    for module, tree in modules.items():
        if module in entries:
            continue
        nodes = list(ast.walk(tree))
        scopes = [tree] + [node for node in nodes if isinstance(node, ast.ClassDef)]
        members = {
            getattr(*each)
            for scope in scopes
            for statement in scope.body
            for each in _identifiers(
                [statement] if isinstance(statement, _Definition) else ast.walk(statement)
            )
        }
        parameters = {node.arg for node in nodes if isinstance(node, ast.arg)} - members - {"self"}
        short: dict[str, str] = {}
        for node, field in _identifiers(nodes):
            name = getattr(node, field)
            if name not in fixed and (_is_private(name) or (name in parameters and field != "attr")):
                setattr(node, field, short.setdefault(name, f"_{len(short)}"))
