"""`hbparse compile`."""

import logging

import click

from hbparse.errors import HbparseError

log = logging.getLogger(__name__)


@click.command("compile")
def compile_kernels() -> None:
    """Compile for this processor now, as when building an image.

    The code is kept inside the package, or in NUMBA_CACHE_DIR if that is set. Later runs only read
    it.
    """
    from hbparse.network.kernels.cache import compiled_here
    from hbparse.pipeline.warm_up import compile_parsing

    compile_parsing()
    try:
        from hbparse.training.compile_ahead import compile_training
    except HbparseError as without_dynet:
        log.info("compiling for parsing only: %s", without_dynet)
    else:
        compile_training()
    if not all(compiled_here.values()):
        raise HbparseError("the compiled code could not be saved")
    folders = sorted(set(map(str, compiled_here.values())))
    log.info("%s", f"compiled into {' and '.join(folders)}" if folders else "already compiled")
