from langchain_core.messages import AIMessage, HumanMessage, SystemMessage
from langchain_core.runnables import RunnableLambda

from examples import langgraph_assistant as example
from tests.service.with_fakes import FakeMemory


def test_the_model_is_given_what_its_own_user_said_in_another_conversation(tmp_path):
    prompts = []

    def model(messages):
        prompts.append(messages[0].text)
        return AIMessage(f"Reply {len(prompts)}")

    with FakeMemory(tmp_path / "memory.db") as memory:
        assistant = example.build_assistant(memory, RunnableLambda(model))
        turns = [("ada", "holds Ada lives_in Oslo"), ("ada", "Where is Ada?"), ("bo", "And Ada?")]
        for number, (user, text) in enumerate(turns):
            assistant.invoke({"messages": [text]}, context=example.Chat(user, f"chat-{number}"))
        assert ["Oslo" in prompt for prompt in prompts] == [False, True, False]
        said = memory.in_space("ada").episodes(thread="chat-1")
        assert [(one.role, one.text) for one in said] == [
            ("user", "Where is Ada?"),
            ("assistant", "Reply 2"),
        ]


def test_the_script_recalls_the_newer_home(capsys):
    example.main()
    assert "Lisbon" in capsys.readouterr().out.rpartition("running club")[2]


def test_add_messages_takes_langchains_own_objects(tmp_path):
    chat = [SystemMessage("Be kind."), HumanMessage([{"type": "text", "text": "Hi"}], name="Ada")]
    with FakeMemory(tmp_path / "memory.db", worker=False) as memory:
        memory.add_messages(chat, thread="t")
        memory.add_messages([*chat, AIMessage("Hello")], thread="t")
        said = [(one.speaker, one.text) for one in memory.episodes()]
    assert said == [("Ada", "Hi"), ("assistant", "Hello")]
