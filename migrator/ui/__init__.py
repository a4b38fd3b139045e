"""The browser app: a front end of the engine, in five steps."""
