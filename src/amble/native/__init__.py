"""The ctypes binding of the C++ runtime."""
