"""Where the table lies in a sheet or a text file, and which rows are observations."""
