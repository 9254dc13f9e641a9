"""What the user has said of how the rows came about. `core/designs` turns it into a `Design`."""

from dataclasses import dataclass, replace
from typing import Self

from roc_app.core.kinds import Rename

# As the cluster: the user has said that the rows are independent, whatever their ids.
NO_CLUSTERS = ""


@dataclass(frozen=True, kw_only=True)
class StudyDesign:
    # The column of patients, where each has several rows. In a reader study, that of the cases.
    cluster: str | None = None
    sampling_weight: str | None = None
    strata: str | None = None

    # The column of follow-up times. The outcome then says how each one ended.
    time: str | None = None
    # In that column's unit. The curves and the cutoff are those at the first.
    horizons: tuple[float, ...] = ()
    # The outcome's levels that are competing events.
    competing: tuple[str, ...] = ()
    # Whether those who had a competing event by the horizon are left out of the controls.
    event_free_controls: bool = False

    reader: str | None = None
    modality: str | None = None

    @property
    def is_plain(self) -> bool:
        """Whether each row is taken for another person, with a known outcome."""
        return not self.roles

    @property
    def leaves_repeats_open(self) -> bool:
        """Whether the user has yet to say if several rows may be of one person or case."""
        return self.cluster is None and not self.reader

    @property
    def roles(self) -> dict[str, str]:
        """What each column that it names is for."""
        columns = {
            "case" if self.reader else "cluster": self.cluster,
            "sampling weight": self.sampling_weight,
            "strata": self.strata,
            "time": self.time,
            "reader": self.reader,
            "modality": self.modality,
        }
        return {column: role for role, column in columns.items() if column}

    def with_columns(self, rename: Rename) -> Self:
        """Each column that it names, renamed. A choice ends where its column is gone."""

        def renamed(name: str | None) -> str | None:
            return rename(name) if name else name

        return replace(
            self,
            cluster=renamed(self.cluster),
            sampling_weight=renamed(self.sampling_weight),
            strata=renamed(self.strata),
            time=renamed(self.time),
            reader=renamed(self.reader),
            modality=renamed(self.modality),
        )
