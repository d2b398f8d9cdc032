"""The MCP endpoint: the gate, the transport and thin tools."""
