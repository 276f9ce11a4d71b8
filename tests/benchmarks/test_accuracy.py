import pytest

from benchmarks.accuracy import judge
from benchmarks.cases import Question


@pytest.mark.parametrize(
    ("expect", "values", "verdict"),
    [
        ([["Porto"]], ["porto"], (True, False, False)),
        ([["Porto"]], [], (False, False, False)),
        ([["Porto"]], ["Porto", "Ghent"], (False, True, True)),
        ([["Porto"]], ["Porto", "Faro", "Braga"], (False, True, False)),
        ([["14 March"]], ["2025-03-14"], (True, False, False)),
        ([["2025-03"]], ["2025-03-14", "2025-04"], (False, True, False)),
        ([], [], (True, False, False)),
        ([], ["Faro"], (False, True, False)),
    ],
)
def test_right_wrong_and_stale(expect, values, verdict):
    assert judge(Question(None, {}, {"expect": expect, "forbid": ["Ghent"]}), values) == verdict
