"""Where a vault's cache is, and how a second checkout of a vault starts from the first one's."""

import os
from contextlib import closing, suppress

from vaultdag import log
from vaultdag.index.schema import IndexTables
from vaultdag.index.shards import DamagedStoreError
from vaultdag.index.store import Store
from vaultdag.sources.local_folders import cache_folder_of, make_private_folder

_MOST_CACHES_TRIED = 5
_FILES_SAMPLED = 50
_FEWEST_FILES = 100  # A smaller vault is quicker to read afresh.


def open_cache(root: str, name: str) -> Store:
    """Open a vault's cache. If it has none, start from that of a vault with the same files.

    CI often checks a vault out at a new path for each run. The other cache is only a head start,
    since each file is still compared with what the cache knows of it.
    """
    location = os.path.join(cache_folder_of(root), name)
    log.info("cache: %s", location)
    if not os.path.exists(location):
        with suppress(OSError, DamagedStoreError):
            _copy_similar_cache(root, location)
    return Store(location)


def _copy_similar_cache(root: str, location: str) -> None:
    """Copy to `location` a recently used cache of mostly the same files, if there is one."""
    folder, name = os.path.split(location)
    parent = os.path.dirname(folder)
    others = [os.path.join(parent, other, name) for other in os.listdir(parent)]
    newest_first = sorted(filter(os.path.isfile, others), key=os.path.getmtime, reverse=True)
    for other in newest_first[:_MOST_CACHES_TRIED]:
        # While the store is open, no other run can change its file.
        with closing(Store(other)) as store:
            if _has_same_files(store, root):
                import shutil  # Only a first run needs it.

                log.info("starting from the cache of a vault with the same files: %s", other)
                make_private_folder(folder)
                partial_copy = f"{location}.{os.getpid()}"
                shutil.copy(other, partial_copy)
                os.replace(partial_copy, location)
                return


def _has_same_files(store: Store, root: str) -> bool:
    """Return whether most of a sample of the files that a store knows are in the vault too."""
    signatures = IndexTables(store).signatures
    if len(signatures) < _FEWEST_FILES:
        return False
    paths = list(signatures)
    sample = paths[:: len(paths) // _FILES_SAMPLED]
    found = sum(os.path.lexists(os.path.join(root, path)) for path in sample)
    return found * 2 > len(sample)
