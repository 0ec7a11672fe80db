"""`python -m tests.fuzz TARGET FOLDER [SECONDS]`, with atheris installed.

FOLDER keeps the corpus between runs, and the shortest input of each kind of fault.
"""

import sys
import traceback
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["memhooks_engine"]):
    from tests.fuzz.targets import TARGETS, seeds


def fuzz(name, folder, seconds="600"):
    corpus = Path(folder, name)
    corpus.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds(name)):
        (corpus / f"seed-{number}").write_bytes(seed)

    def attempt(data):
        try:
            TARGETS[name](data)
        except Exception as fault:
            place = traceback.extract_tb(fault.__traceback__)[-1]
            kind = f"{name}-{type(fault).__name__}-{Path(place.filename).stem}-{place.lineno}"
            kept = Path(folder, kind)
            if not kept.exists() or len(data) < kept.stat().st_size:
                kept.write_bytes(data)

    options = [f"-max_total_time={seconds}", "-timeout=10", f"-artifact_prefix={folder}/"]
    atheris.Setup([sys.argv[0], str(corpus), *options], attempt)
    atheris.Fuzz()


fuzz(*sys.argv[1:])
