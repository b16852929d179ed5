"""Users' tables, from their files to typed columns."""
