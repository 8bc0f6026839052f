"""The C library and the Python package, as a program calls them."""
