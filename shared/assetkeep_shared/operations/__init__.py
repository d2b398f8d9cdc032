"""Every operation, declared once: the socket, its client and the MCP tools all derive from these."""
