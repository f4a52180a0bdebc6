"""The local stack: the real template on an emulator, on this machine."""
