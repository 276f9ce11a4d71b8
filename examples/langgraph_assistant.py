"""An assistant that remembers across conversations, as a LangGraph graph.

    pip install langgraph
    python examples/langgraph_assistant.py

Run like that, it needs no LLM: a stand-in replies, and what each turn recalled is printed.
"""

from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from langchain_core.messages import AIMessage, SystemMessage
from langchain_core.runnables import Runnable, RunnableLambda
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.graph.state import CompiledStateGraph
from langgraph.runtime import Runtime

from graphengine import Memory

INSTRUCTIONS = "You are a helpful assistant. Your memory of earlier conversations follows."


@dataclass
class Chat:
    """Who is talking, in which conversation. Each user has a space of their own."""

    user: str
    thread: str


class State(MessagesState):
    recalled: str


def build_assistant(memory: Memory, model: Runnable) -> CompiledStateGraph:
    """`model` is any LangChain chat model."""

    def recall(state: State, runtime: Runtime[Chat]) -> dict:
        own = memory.in_space(runtime.context.user)
        return {"recalled": own.context(state["messages"][-1].text, max_tokens=500).text}

    def reply(state: State) -> dict:
        prompt = SystemMessage(f"{INSTRUCTIONS}\n\n{state['recalled']}")
        return {"messages": [model.invoke([prompt, *state["messages"]])]}

    def remember(state: State, runtime: Runtime[Chat]) -> None:
        own, thread = memory.in_space(runtime.context.user), runtime.context.thread
        for role, message in zip(("user", "assistant"), state["messages"][-2:], strict=True):
            if message.text.strip():
                # With the message's id, a step that is run again stores nothing twice.
                own.add(message.text, role=role, thread=thread, id=message.id)

    graph = StateGraph(State, context_schema=Chat).add_sequence([recall, reply, remember])
    return graph.add_edge(START, "recall").compile()


def main() -> None:
    stand_in = RunnableLambda(lambda messages: AIMessage("Noted."))
    with TemporaryDirectory() as folder, Memory(Path(folder, "assistant.db")) as memory:
        assistant = build_assistant(memory, stand_in)
        for thread, text in [
            ("first", "I have lived in Berlin since 2021."),
            ("second", "We moved to Lisbon last weekend."),
            ("third", "Can you find a running club near where I live?"),
        ]:
            state = assistant.invoke({"messages": [("user", text)]}, context=Chat("mara", thread))
            print(f"> {text}\n{state['recalled']}\n")


if __name__ == "__main__":
    main()
