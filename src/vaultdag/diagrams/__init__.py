"""Drawing the graph as Mermaid, and keeping it current between `DAG:START` and `DAG:END`."""
