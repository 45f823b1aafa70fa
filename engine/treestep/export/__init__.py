"""A tree to take home: pictures, code, tables and files."""
