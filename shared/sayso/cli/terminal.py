"""A prompt that can be interrupted by news, and output that no model's text can take over."""

import os
import select
import sys
import termios

from sayso.core.text import visible


class Terminal:
    def __init__(self) -> None:
        self._unread = b""
        self._prompt: str | None = None  # The prompt that the cursor stands behind.
        self._live = sys.stdin.isatty() and sys.stdout.isatty()

    def say(self, text: str = "") -> None:
        self.clear()
        print(visible(text), flush=True)

    def look_busy(self) -> None:
        """Until the next output. A small model on a laptop can take a while."""
        if self._live:
            self._show("(working...)")

    def clear(self) -> None:
        if self._prompt is not None:
            print("\r\x1b[K" if self._live else "\n", end="", flush=True)
            self._prompt = None

    def read(self, prompt: str, *, seconds: float | None = None) -> str | None:
        """The next line, or None if none comes in time. Raises EOFError when input has ended."""
        self._show(prompt)
        while b"\n" not in self._unread:
            if not select.select([sys.stdin], [], [], seconds)[0]:
                return None
            chunk = os.read(sys.stdin.fileno(), 65536)
            if not chunk and not self._unread:
                print(flush=True)
                self._prompt = None
                raise EOFError
            self._unread += chunk or b"\n"
        line, _, self._unread = self._unread.partition(b"\n")
        text = line.decode(errors="replace").strip()
        if not self._live:
            print(visible(text), flush=True)  # So that a piped session reads like a typed one.
        self._prompt = None
        return text

    def forget_typing(self) -> None:
        """Drop what was typed ahead, so that a stray `y` cannot approve something not yet seen."""
        if sys.stdin.isatty():
            termios.tcflush(sys.stdin, termios.TCIFLUSH)
            self._unread = b""

    def _show(self, prompt: str) -> None:
        if self._prompt != prompt:
            self.clear()
            print(visible(prompt), end="", flush=True)
            self._prompt = prompt
