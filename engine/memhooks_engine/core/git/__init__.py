"""Everything that knows Git. Only `running` starts it."""

from memhooks_engine.core.git.layout import (
    exclude_file,
    git_folder,
    in_repository,
    index_file,
    is_nested_worktree,
    is_repository,
    settings_text,
    shared_folder,
)
from memhooks_engine.core.git.queries import (
    EVERY_HOOK,
    ChangedFile,
    TreeEntry,
    blobs,
    changes,
    each_blob,
    fetched,
    ignore_settings,
    is_blob_of,
    is_shallow,
    top_level,
    trouble_with,
)
from memhooks_engine.core.git.renames import Renames, last_commits
from memhooks_engine.core.git.running import GitError, NotFetched, blocks, cannot_ask, records, run

__all__ = [
    "EVERY_HOOK",
    "ChangedFile",
    "GitError",
    "NotFetched",
    "Renames",
    "TreeEntry",
    "blobs",
    "blocks",
    "cannot_ask",
    "changes",
    "each_blob",
    "exclude_file",
    "fetched",
    "git_folder",
    "ignore_settings",
    "in_repository",
    "index_file",
    "is_blob_of",
    "is_nested_worktree",
    "is_repository",
    "is_shallow",
    "last_commits",
    "records",
    "run",
    "settings_text",
    "shared_folder",
    "top_level",
    "trouble_with",
]
