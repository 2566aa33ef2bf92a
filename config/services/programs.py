"""Fetches programs from conda-forge into the cache, once."""

import asyncio
import os
import sys
from pathlib import Path

from filelock import FileLock

from config import home
from config.errors import MailroomError


def installed(name: str, spec: str) -> Path:
    """The `bin` folder of the environment `name`, which holds the package that `spec` asks for."""
    prefix = home.cache() / name
    finished = prefix / ".installed"
    if finished.exists():
        return prefix / "bin"
    # Postgres may run as another user, who must be able to read all of this.
    umask = os.umask(0o022)
    try:
        prefix.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{prefix}.lock"):
            if not finished.exists():
                print(f"Downloading {spec} from conda-forge, once…", file=sys.stderr)
                asyncio.run(_install(spec, prefix))
                finished.touch()
    except Exception as error:  # rattler's errors share no base class
        raise MailroomError(f"Could not install {spec} into {prefix}: {error}") from error
    finally:
        os.umask(umask)
    return prefix / "bin"


async def _install(spec: str, prefix: Path) -> None:
    from rattler import Gateway, VirtualPackage, install, solve

    downloads = home.cache() / "conda"
    records = await solve(
        ["conda-forge"],
        [spec],
        gateway=Gateway(cache_dir=downloads / "repodata", show_progress=True),
        virtual_packages=VirtualPackage.detect(),
    )
    await install(records, target_prefix=prefix, cache_dir=downloads / "packages", show_progress=True)
