"""The store. Its modules are private: programs read the documented tables and `results` view."""

__all__: list[str] = []
