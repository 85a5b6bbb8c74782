"""The `pipeline` command. Its modules are private: programs use the command, or `solver`."""

__all__: list[str] = []
