"""A space is a wall."""

from graphengine import Memory
from tests.memory.helpers import objects, rows, settled

ENDINGS = ["a", "A", "a ", "%", "`') OR 1=1 //", "a/../b", "工作", "\x00", "long" * 3000]


def test_spaces_of_any_name_keep_the_same_ids_and_entities_apart(memory):
    handles = [memory.in_space(memory.space + ending) for ending in ENDINGS]
    for number, handle in enumerate(handles):
        handle.add(f"holds Ada lives_in Town{number}", id="same")
    for number, handle in enumerate(handles):
        assert objects(handle.timeline("Ada")) == [f"Town{number}"]
        assert [one.space for one in handle.search("Ada").passages] == [handle.space]
    listed = [name for name in memory.spaces() if name.startswith(memory.space)]
    assert listed == sorted(handle.space for handle in handles)


def test_no_edit_or_erasure_crosses(memory):
    other = memory.in_space(f"{memory.space}-other")
    for handle in (memory, other):
        handle.add_fact("Bob", "likes", "tea", id="one")
        handle.add_fact("Robert", "likes", "figs", id="two")
    settled(other)
    stored = rows(other)
    memory.merge("Bob", "Robert")
    memory.retract(memory.facts()[0].id)
    memory.forget("one")
    memory.erase_space()
    assert rows(other) == stored


def test_closing_a_handle_leaves_the_memory_open(memory):
    with memory.in_space(f"{memory.space}-other") as other:
        other.add("holds Ada likes tea")
    assert objects(other.facts()) == ["tea"] and memory.status().episodes == 0


def test_spaces_are_listed_in_pages_and_only_writes_make_them(tmp_path):
    with Memory(tmp_path / "m.db", worker=False) as memory:
        for name in ("b", "", "a"):
            memory.in_space(name).add_fact("Ada", "likes", "tea")
        assert not memory.facts() and not memory.erase(thread="t").episode_ids
        assert memory.spaces() == ["", "a", "b"]
        assert memory.spaces(limit=1, offset=1) == ["a"]
