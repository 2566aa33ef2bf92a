"""The MCP server, and the client through which the agents reach it."""
