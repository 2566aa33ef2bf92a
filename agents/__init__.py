# Recorded with each run. Raise it when the graph's shape changes, and keep older runs resumable.
GRAPH_VERSION = 1
