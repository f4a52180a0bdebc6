"""`sayso dev`, run in a project's folder."""

from tests.stack.dev import SAYSO, Dev, eventually


class ProjectDev(Dev):
    def __init__(self, project, model, sayso=SAYSO, **environment):
        # As on an author's machine, where bytecode can go stale.
        super().__init__(project, model, PYTHONDONTWRITEBYTECODE="", **environment)
        self.project, self.state = project, project / ".sayso"
        self.command = [*sayso, "dev", "--port", "0", "--model", model.name, "--model-url", model.url]
        self.terminal = project.parent / "terminal"

    def start(self):
        with self.terminal.open("w") as terminal:
            return super().start(cwd=self.project, stdout=terminal, stderr=terminal)

    def save(self, name, text, *, until="Reloaded"):
        before = len(self.terminal.read_text())
        (self.project / name).write_text(text)
        self.shows(until, after=before)

    def shows(self, text, after=0):
        return eventually(lambda: text in self.terminal.read_text()[after:])
