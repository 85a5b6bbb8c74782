"""What commands print and write: messages, tables, progress bars, files and pages."""
