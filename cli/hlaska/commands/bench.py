"""`hlaska bench`: gathers the benchmarks."""

import importlib
import pkgutil

import typer

from hlaska import benches


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Measure the figures that the docs quote.")
    for module in pkgutil.iter_modules(benches.__path__):
        importlib.import_module(f"{benches.__name__}.{module.name}").register(group)
    app.add_typer(group, name="bench")
