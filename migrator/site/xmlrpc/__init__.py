"""WordPress's XML-RPC API."""
