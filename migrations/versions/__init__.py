"""One module a revision. Each carries its own table definitions, since the models move on."""
