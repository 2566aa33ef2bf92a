"""The way of a mail through the agents.

Node names are stored in checkpoints: renaming the node that a run is paused in makes the run look
finished. See `agents.GRAPH_VERSION`.
"""

from functools import cache

from langgraph.graph import END, START, StateGraph

from agents import deciding, drafter, specialists, supervisor
from agents.state import State


@cache
def shape() -> StateGraph[State]:
    graph = StateGraph(State)

    graph.add_conditional_edges(START, supervisor.entry, ["classifier", "drafter", "revise"])
    graph.add_node("classifier", supervisor.classify)
    graph.add_edge("classifier", "supervisor")

    graph.add_node("supervisor", supervisor.supervise, destinations=(*specialists.NAMES, "drafter", END))
    for name in specialists.NAMES:
        graph.add_node(name, specialists.Consultation(name))
        graph.add_edge(name, "supervisor")

    graph.add_node("drafter", drafter.write)
    graph.add_edge("drafter", "reviewer")
    graph.add_node("reviewer", drafter.review, destinations=("drafter", "approval"))

    graph.add_node("approval", deciding.await_decision, destinations=("recheck", "revise", END))
    graph.add_node("revise", deciding.revise, destinations=("drafter", "approval"))
    graph.add_node("recheck", deciding.recheck, destinations=("book", "approval"))
    graph.add_node("book", deciding.book, destinations=("approval", END))
    return graph
