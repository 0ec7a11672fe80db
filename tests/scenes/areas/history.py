from memhooks_tui.screens.history import HistoryScreen
from tests.scenes.scene import Scene


def let_an_agent_work(repo):
    repo.run("note", "--query", "Which ports refuse late boarding?", cwd="backend/timetable")
    repo.run("note", "--query", "Why is the seat map cached?", "--priority", "0.6", cwd="web")
    repo.run("undo")
    repo.run("note", "--query", "Who approves refunds?", cwd="backend/payments")


SCENES = [Scene("history", HistoryScreen, "H", "u undoes it", let_an_agent_work)]
