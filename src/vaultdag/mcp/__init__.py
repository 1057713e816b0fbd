"""The MCP server, which gives an agent the workspace's answers in masked and paged form."""
