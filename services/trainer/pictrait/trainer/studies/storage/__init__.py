"""The trainer's tables, and the SQL for studies and their pictures' analyses."""
