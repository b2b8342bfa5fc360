"""`hlaska bench`: gathers the benchmarks. Each module here has `register(app)`."""

import importlib
import pkgutil

import typer


def register(app: typer.Typer) -> None:
    group = typer.Typer(no_args_is_help=True, help="Measure the figures that the docs quote.")
    for module in pkgutil.iter_modules(__path__):
        importlib.import_module(f"{__name__}.{module.name}").register(group)
    app.add_typer(group, name="bench")
