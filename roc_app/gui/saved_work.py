"""What of the open work is saved, and where. Undo leaves this alone."""

from dataclasses import replace

from roc_app.core.project_file import ProjectFile
from roc_app.core.study import Study
from roc_app.data.origin import Origin


class SavedWork:
    def __init__(self, opened: Study | None = None) -> None:
        self.file = opened.project if opened else ProjectFile()
        self._choices = (opened.spec, opened.figure) if opened else None
        self._origins = [table.origin for table in opened.tables] if opened else []

    def forget_choices(self) -> None:
        """For recovered work, which is in no file yet."""
        self._choices, self._origins = None, []

    def record(self, study: Study, file: ProjectFile) -> None:
        self.file, self._choices = file, (study.spec, study.figure)
        self._origins = [table.origin for table in study.tables]

    def holds(self, study: Study) -> bool:
        if self._choices != (study.spec, study.figure):
            return False
        # Without a project, the data are safe in their own file.
        origins = [table.origin for table in study.tables]
        return self.file.path is None or all(map(Origin.is_same_as, origins, self._origins))

    def holds_data_of(self, study: Study) -> bool:
        if self.file.path is None:
            return False
        origin = study.table.origin
        if origin.known_checksum is not None:
            return origin.known_checksum == self.file.data_checksum
        # A table with no file can only be the project's own.
        return origin.path is None or any(map(origin.is_same_as, self._origins[:1]))


def with_checksums(study: Study) -> Study:
    """So that a file that is read again counts as changed only if its content is."""
    first, *second = (replace(t, origin=t.origin.with_checksum()) for t in study.tables)
    return replace(study, table=first, second_table=second[0] if second else None)
