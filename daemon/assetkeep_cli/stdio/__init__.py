"""The MCP server on stdin and stdout: a bridge to the daemon, through the same gate as any client."""
