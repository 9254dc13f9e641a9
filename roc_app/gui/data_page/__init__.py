"""The Data page: the table, what became of each row, and any open question."""
