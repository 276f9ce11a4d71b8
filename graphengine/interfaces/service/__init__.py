"""What the REST and MCP servers share: keys, request guards, queue limits and logs."""
