from memhooks_engine.memories.reading.store import open_store
from tests.support.stores import memory


def test_only_this_projects_code_is_missed(repo):
    fields = "codeRefs:\n  - file: gone.py\n"
    for number, project in enumerate([repo.path.name, "other"], 1):
        name = f"store/default/{project}/_semantic/decisions/a.memory.md"
        repo.write(name, memory(number, "A", "Text.", fields))
    store = open_store(str(repo.path / "store"), str(repo.path))
    found = [(store.project_of(each), problem.code) for each, problem in store.problems]
    assert found == [(("default", repo.path.name), "MM014")]
