"""Leaves out what only the type checker or HQ uses."""

import ast
from collections.abc import Collection

from hlaska_server.firmware.trees import Modules, bindings_of, imports_of, name_defined, walk


class Untyped(ast.NodeTransformer):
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
        return ast.Pass() if name_defined(node) == "__slots__" else self.generic_visit(node)


def drop_unused(modules: Modules, entries: Collection[str]) -> int:
    """Top-level definitions and imports that nothing names."""
    imported: set[tuple[str, str]] = set()
    attributes: set[str] = set()  # of objects that could be any module
    for tree in modules.values():
        imports = imports_of(tree)
        imported.update(imports.values())
        known = imports.keys() - set(bindings_of(tree))
        for node in walk(tree):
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
        used = {n.id for n in walk(tree) if isinstance(n, ast.Name) and _is_read(n)}
        used |= {member for module, member in imported if module == name}
        for statement in list(tree.body):
            if isinstance(statement, ast.ImportFrom):
                names = [a for a in statement.names if (a.asname or a.name) in used]
                dropped += len(statement.names) - len(names)
                statement.names = names
                unused = not names
            else:
                defined = name_defined(statement)
                unused = bool(defined) and defined not in used and defined not in attributes
            if unused:
                tree.body.remove(statement)
                dropped += 1
    return dropped


def _is_read(node: ast.Name) -> bool:
    return not isinstance(node.ctx, ast.Store)
