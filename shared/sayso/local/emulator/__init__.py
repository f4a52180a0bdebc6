"""What runs inside the emulator's process: ministack, the deployed template and the public port."""
