"""`hlaska serve` in a process that is forked with the slow imports already done."""

import multiprocessing
import pkgutil

from hlaska.main import build_app
from hlaska_server.web import routes


def _serve(folder):
    build_app()(["serve", folder, "--port", "0", "--no-browser"])


def serve(folder):
    context = multiprocessing.get_context("forkserver")
    pages = [module.name for module in pkgutil.iter_modules(routes.__path__, routes.__name__ + ".")]
    context.set_forkserver_preload(
        ["pytest", "hlaska.main", "hlaska.serving", "hlaska.demo.virtual_boxes", *pages]
    )
    process = context.Process(target=_serve, args=(str(folder),))
    process.start()
    return process
