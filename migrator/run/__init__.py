"""The engine: a module for each thing that a user can ask for, whichever front end she asks through."""
