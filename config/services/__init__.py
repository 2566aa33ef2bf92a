"""The private Postgres and Chroma, which run while some process uses them."""
