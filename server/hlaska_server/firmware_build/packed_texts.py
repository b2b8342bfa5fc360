"""Shrinks top-level tables, in which every text would be an object of 64 bytes or more."""

import ast

from hlaska_server.firmware_build.trees import Modules, name_defined, walk

_PHRASES = "hlaska_node.phrases"


def pack_phrases(modules: Modules) -> None:
    """Turns each dict of tuples of texts that is only ever looked up into a `Phrases`."""
    for name, tree in modules.items():
        for statement in list(tree.body):
            if not isinstance(statement, ast.Assign) or not name_defined(statement):
                continue
            text = _packed(statement.value)
            table = name_defined(statement)
            users = [tree] if table.startswith("_") else modules.values()
            if text and name != _PHRASES and all(_only_looks_up(user, table) for user in users):
                statement.value = ast.Call(
                    ast.Name("Phrases", ast.Load()), [ast.Constant(text)], []
                )
                tree.body.insert(0, ast.ImportFrom(_PHRASES, [ast.alias("Phrases")], 0))


def _packed(value: ast.expr) -> bytes:
    try:
        table = ast.literal_eval(value)
    except ValueError:
        return b""
    if not isinstance(table, dict) or len(table) < 4:
        return b""
    text = "\n"
    for key, row in table.items():
        if type(key) not in (int, str) or not isinstance(row, tuple) or not row:
            return b""
        if not all(isinstance(field, str) and field.isprintable() for field in row):
            return b""
        text += "\t".join((repr(key), *row)) + "\n"
    return text.encode() if all(repr(key).isascii() for key in table) else b""


def _only_looks_up(tree: ast.Module, table: str) -> bool:
    looked_up: list[ast.AST] = []
    mentions: list[ast.AST] = []
    for node in walk(tree):
        match node:
            case (
                ast.Subscript(value=owner, ctx=ast.Load()) | ast.Attribute(value=owner, attr="get")
            ):
                looked_up.append(owner)
            case ast.Compare(ops=[ast.In() | ast.NotIn()], comparators=[owner]):
                looked_up.append(owner)
            case ast.Name(id=name, ctx=ast.Load()) | ast.Attribute(attr=name) if name == table:
                mentions.append(node)
    return all(mention in looked_up for mention in mentions)


class SharedTexts(ast.NodeTransformer):
    """In a list, unlike a constant tuple, the compiler stores a short text once, and cheaply."""

    def visit_FunctionDef(self, node: ast.FunctionDef) -> ast.AST:
        return node

    def visit_Tuple(self, node: ast.Tuple) -> ast.AST:
        self.generic_visit(node)
        texts = [e.value for e in node.elts if isinstance(e, ast.Constant)]
        if not any(isinstance(text, str) and len(text.encode()) <= 10 for text in texts):
            return node
        return ast.Call(ast.Name("tuple", ast.Load()), [ast.List(node.elts, ast.Load())], [])
