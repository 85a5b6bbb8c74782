"""Alembic history of the store."""
