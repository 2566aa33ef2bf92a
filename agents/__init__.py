# Recorded with each run. Raise it when a paused checkpoint no longer fits the graph: such a run then
# returns to the queue from its draft's row instead of resuming.
GRAPH_VERSION = 1
