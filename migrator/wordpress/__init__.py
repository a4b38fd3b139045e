"""WordPress by REST, XML-RPC and WXR, and what can stand between the user and her site."""
