"""What the window's step editors need to know and do, without Qt."""
