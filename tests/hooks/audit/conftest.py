import pytest

from tests.support.reviewing import findings_of


@pytest.fixture
def findings(repo):
    def found(code=""):
        return [finding for finding in findings_of(repo) if finding.code.startswith(code)]

    return found
