"""The one API under both the control socket and MCP."""
