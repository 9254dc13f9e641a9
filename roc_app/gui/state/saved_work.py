"""What of the open work is saved, and where. Undo leaves this alone."""

from roc_app.core.choices import Choices
from roc_app.core.project import Project
from roc_app.core.project_file import ProjectFile
from roc_app.core.spec import SecondFile
from roc_app.data.origin import Origin


class SavedWork:
    def __init__(self, file: ProjectFile | None = None) -> None:
        """Until `record`, none of the choices count as saved."""
        self.file = file or ProjectFile()
        self._choices: Choices | None = None
        self._origins: dict[SecondFile | None, Origin] = {}

    def record(self, project: Project, file: ProjectFile) -> None:
        self.file = file
        self._choices = project.choices
        self._origins = {key: source.as_read.origin for key, source in project.sources.items()}

    def holds(self, project: Project) -> bool:
        if self._choices is None or not self._choices.has_same_choices(project):
            return False
        if self.file.path is None:
            # Without a project file, the data are safe in their own files.
            return True
        return all(
            source.as_read.origin.is_same_as(self._origins[key])
            for key, source in project.sources.items()
            if key in self._origins
        )

    def holds_data_of(self, project: Project) -> bool:
        if self.file.path is None:
            return False
        origin = project.table.origin
        if origin.known_checksum is not None:
            return origin.known_checksum == self.file.data_checksum
        if origin.path is None:
            # A table with no file can only be the one that the project file holds.
            return True
        return None in self._origins and origin.is_same_as(self._origins[None])
