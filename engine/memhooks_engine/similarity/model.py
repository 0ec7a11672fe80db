"""Choose the sentence model, tell whether it is here, and download it. Quick to import."""

import contextlib
import logging
import os
import re
import sys
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from memhooks_engine.core.errors import EngineError
from memhooks_engine.core.extras import install_command
from memhooks_engine.core.settings import user_folder

VARIABLE = "MEMHOOKS_MODEL"
DEFAULT_NAME = "Xenova/all-MiniLM-L6-v2"
DEFAULT_MEGABYTES = 23
TOKENIZER = "tokenizer.json"
_DEFAULT_REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"
_WEIGHTS = ("onnx/model_quantized.onnx", "onnx/model.onnx", "model_quantized.onnx", "model.onnx")
_LIBRARIES = ("huggingface_hub", "numpy", "onnxruntime", "tokenizers")
_HUB_NAME = re.compile(r"(\w[\w.-]*/\w[\w.-]*)(?:@(\w[\w.-]*))?")
_CONNECT_SECONDS = 5

Readiness: TypeAlias = Literal["ready", "off", "not installed", "not downloaded"]
Progress: TypeAlias = Callable[[int, int], object]  # how much is done, and of how much

WHY_NOT: dict[Readiness, str] = {
    "not installed": (
        "the extra `similar` needs Python 3.14 or earlier"
        if sys.version_info >= (3, 15)
        else f"the extra `similar` is missing; run `{install_command('similar')}`"
    ),
    "not downloaded": "the sentence model is not downloaded; `memhooks audit` fetches it",
}


class NoModel(EngineError):
    """The model cannot be used. The message says why, and is empty if the user turned it off."""


class Model(NamedTuple):
    """A sentence model, and the folder where its files are or will be."""

    name: str
    folder: Path
    revision: str | None = None  # None for a folder that the user named

    @property
    def weights(self) -> Path | None:
        """Its ONNX file, or None if it is not downloaded."""
        paths = (self.folder / name for name in _WEIGHTS)
        return next(filter(os.path.isfile, paths), None)

    @property
    def identity(self) -> str:
        """A text that changes whenever one of its files does, for the keys of caches."""
        if not (weights := self.weights):
            raise NoModel(f"{VARIABLE} names {self.folder}, which holds no model.onnx")
        files = [path for path in (weights, self.folder / TOKENIZER) if path.is_file()]
        return " ".join(f"{path} {path.stat().st_size} {path.stat().st_mtime_ns}" for path in files)


def unreported(done: int, total: int) -> None:
    """The `Progress` of a caller that shows none."""


def chosen_model() -> Model:
    """The model that the environment names, or the default. It may not be downloaded yet."""
    choice = os.environ.get(VARIABLE) or f"{DEFAULT_NAME}@{_DEFAULT_REVISION}"
    named = _HUB_NAME.fullmatch(choice)
    if not named or os.path.isdir(choice):
        return Model(choice, Path(os.path.expanduser(choice)).absolute())
    name = named[1]
    revision = named[2] or "main"
    shared = _in_hub_cache(name, revision)
    try:
        own = Model(name, user_folder("cache") / "models" / name / revision, revision)
    except EngineError as error:
        if shared:
            return shared
        raise NoModel(f"{error}; name a model's folder in {VARIABLE}") from None
    return shared if shared and not own.weights else own


def _in_hub_cache(name: str, revision: str) -> Model | None:
    """The model in Hugging Face's own cache, if all of it is there.

    This follows the cache's documented layout, since importing the library would slow every start.
    """
    cache_home = os.environ.get("XDG_CACHE_HOME") or "~/.cache"
    home = os.environ.get("HF_HOME") or os.path.join(cache_home, "huggingface")
    cache = os.environ.get("HF_HUB_CACHE") or os.path.join(home, "hub")
    folder = Path(
        os.path.expandvars(os.path.expanduser(cache)), f"models--{name.replace('/', '--')}"
    )
    commit = revision
    with contextlib.suppress(OSError, ValueError):  # Only a branch or a tag has such a file.
        commit = (folder / "refs" / revision).read_text("ascii").strip()
    model = Model(name, (folder / "snapshots" / commit).absolute(), revision)
    return model if model.weights and os.path.isfile(model.folder / TOKENIZER) else None


def readiness() -> Readiness:
    """Whether the model can be used, told without importing a library.

    One that is "ready" can still fail to load.
    """
    if os.environ.get(VARIABLE) == "off":
        return "off"
    if not all(map(find_spec, _LIBRARIES)):
        return "not installed"
    try:
        model = chosen_model()
    except NoModel:
        return "ready"  # No download would help, and loading says why.
    return "not downloaded" if model.revision and not model.weights else "ready"


def ready_model() -> Model:
    """The chosen model, if its files and libraries are here. Raises NoModel."""
    if (state := readiness()) != "ready":
        raise NoModel(WHY_NOT.get(state, ""))
    return chosen_model()


def download(progress: Progress = unreported) -> None:
    """Fetch the chosen model; `progress` counts bytes. Raises NoModel."""
    # Xet, the other way to download, would want the whole of tqdm from `_progress_bar`.
    os.environ.update(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_XET="1")
    import huggingface_hub as hub
    from huggingface_hub.errors import RemoteEntryNotFoundError

    model = chosen_model()
    logging.getLogger("huggingface_hub").setLevel(logging.ERROR)

    def size_of(name: str) -> int | None:
        # Unlike the download, this gives up at once when there is no network.
        url = hub.hf_hub_url(model.name, name, revision=model.revision)
        try:
            return hub.get_hf_file_metadata(url, timeout=_CONNECT_SECONDS).size or 0
        except RemoteEntryNotFoundError:
            return None

    try:
        user_folder("cache").mkdir(0o700, parents=True, exist_ok=True)
        for weights in _WEIGHTS:
            if (size := size_of(weights)) is not None:
                break
        else:
            raise FileNotFoundError("it has no ONNX weights")
        # The weights come last, since they show that the model is whole.
        for name, report in (TOKENIZER, unreported), (weights, progress):
            hub.hf_hub_download(
                model.name,
                name,
                revision=model.revision,
                local_dir=model.folder,
                tqdm_class=_progress_bar(report, size),
            )
    except Exception as error:  # The hub's, its HTTP client's and the disk's share no base.
        cause = str(error).strip().partition("\n")[0].rstrip(".") or type(error).__name__
        raise NoModel(
            f"{model.name} could not be downloaded ({cause}); "
            f"try again online, or name a model's folder in {VARIABLE}"
        ) from None


def _progress_bar(progress: Progress, total: int) -> type:
    """A stand-in for tqdm, which would write to the terminal."""

    class Bar:
        def __init__(self, initial: int = 0, **_: object) -> None:
            self.n = initial

        def __enter__(self) -> "Bar":
            return self

        def __exit__(self, *_: object) -> None:
            pass

        def update(self, amount: int = 1) -> None:
            self.n += amount
            progress(self.n, total)

    return Bar
