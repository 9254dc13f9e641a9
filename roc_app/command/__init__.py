"""Options as the command line and Python give them, turned into a study and back."""
