"""An analysis with its features and its cache: all that an output needs."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from functools import reduce
from typing import Any, TypeVar

from roc_app.core import wording
from roc_app.core.analysis import Analysis
from roc_app.core.analyzing import analyze
from roc_app.core.cache import Cache, Job, Pace
from roc_app.core.feature import Data, Feature, Headline, Result, Samples, Tab, Topic, merged
from roc_app.core.marker import Marker
from roc_app.core.notices import Notice
from roc_app.core.project import Project
from roc_app.core.screening import AUTOMATIC_CELLS, cell_count
from roc_app.core.tables import ResultTable, joined_by_key
from roc_app.progress import Progress, part_of, unwatched
from roc_app.stats.cutoff import Cutoff
from roc_app.stats.design.redrawing_people import CROWDED
from roc_app.stats.estimate import Estimate, Status
from roc_app.stats.terms import CLINICAL, Terms

T = TypeVar("T")
# Draws in all replicates of one score's bootstrap, past which it runs only on request.
AUTOMATIC_DRAWS = 400_000_000
# Likewise for the curves that one bootstrap compares, all together.
AUTOMATIC_JOINT_DRAWS = 2_400_000_000
# Under a study design, redrawing a row costs about this many plain draws.
DRAWS_PER_DESIGNED_ROW = 4


@dataclass(frozen=True, eq=False)
class Findings:
    analysis: Analysis
    features: Sequence[Feature]
    cache: Cache
    _: KW_ONLY
    terms: Terms = CLINICAL
    # Is offered each slow job that has no result yet. True means that nobody waits for it now.
    defer: Callable[[Job], bool] = lambda job: False
    # Whether the user has stopped the deferred jobs.
    stopped: bool = False

    @classmethod
    def of(
        cls,
        project: Project,
        features: Sequence[Feature],
        earlier: "Findings | None" = None,
        progress: Progress = unwatched,
    ) -> "Findings":
        """Works out the first result, taking from `earlier` whatever still holds."""
        project = project.prepared(progress)
        cache = Cache(earlier.cache if earlier else None, progress)
        analysis = analyze(project.table, project.spec, project.second_table, cache)
        findings = cls(analysis, features, cache, terms=project.terms)
        results = [result for side in findings.each_sample for _, result in side.results()]
        if not results:
            raise analysis.which_score()
        for result in results:
            result.prepare()
        cache.let_go(keeps_slow=earlier is not None and earlier.analysis.table is project.table)
        return findings

    # Which people

    @property
    def leading(self) -> "Findings":
        """Of the validation data, where there are any."""
        return replace(self, analysis=self.analysis.leading)

    @property
    def in_development(self) -> "Findings":
        return replace(self, analysis=self.analysis.in_development)

    @property
    def each_sample(self) -> list["Findings"]:
        return [self.leading, self.in_development] if self.analysis.validation else [self]

    # Running jobs

    def later(
        self,
        label: str,
        function: Callable[..., T],
        *inputs: Hashable,
        watched: bool = False,
        changing: int = 0,
    ) -> T | None:
        """A slow result. In the window it is None until it has arrived."""
        job = Job(function, inputs, pace=Pace.SLOW, label=label, watched=watched, changing=changing)
        result: T | None = self._fetch(job)
        return result

    def resampled(
        self, markers: Sequence[Marker], function: Callable[..., T], *inputs: Hashable
    ) -> T | None:
        """A bootstrap of these markers. Where it is None, `status` says why."""
        if not self.will_resample(*markers):
            return None
        job = Job(
            function,
            inputs,
            pace=Pace.RESAMPLING,
            label="Resampling",
            watched=True,
            size=len(markers),
        )
        result: T | None = self._fetch(job)
        return result

    def _fetch(self, job: Job) -> Any:
        if job not in self.cache and self.defer(job):
            return None
        return self.cache.run(job)

    def resample_for(self, output: Callable[["Findings"], object], progress: Progress) -> None:
        """Runs the bootstraps that an output asks for, as one piece of work with one progress."""
        jobs: dict[Job, None] = {}

        def put_off(job: Job) -> bool:
            if job.pace is Pace.RESAMPLING:
                jobs[job] = None
            return job in jobs

        output(replace(self, defer=put_off))
        done, total = 0, sum(job.size for job in jobs)
        for job in jobs:
            self.cache.store(job, job.run(part_of(progress, done, total, job.size)))
            done += job.size

    def will_resample(self, *markers: Marker) -> bool:
        return self.status(*markers) in (Status.WAITING, Status.STOPPED)

    def status(self, *markers: Marker) -> Status:
        """Why a resampled result of these markers is not there."""
        spec = self.analysis.spec
        if spec.resampling == "never":
            return Status.OFF
        if not all(marker.curve.can_resample for marker in markers):
            return Status.REFUSED
        if spec.resampling == "auto":
            draws = max(map(_draws_per_replicate, markers), default=0) * spec.settings.replicates
            repeats_pick = any(map(self.analysis.is_picked, markers))
            cells = cell_count(self.analysis.development.cohort) if repeats_pick else 0
            if draws > AUTOMATIC_DRAWS or cells > AUTOMATIC_CELLS:
                return Status.ON_REQUEST
        return Status.STOPPED if self.stopped else Status.WAITING

    def are_too_many(self, curves: int) -> bool:
        """Whether a bootstrap of so many curves together waits to be asked for."""
        spec = self.analysis.spec
        draws = max(map(_draws_per_replicate, self.analysis.markers)) * spec.settings.replicates
        return spec.resampling == "auto" and curves * draws > AUTOMATIC_JOINT_DRAWS

    def without_interval(self, estimate: Estimate, *markers: Marker) -> Estimate:
        """Stands in for an estimate whose resampling has not run."""
        return replace(estimate, status=self.status(*markers))

    def for_worker(self, progress: Progress) -> "Findings":
        """It waits for every result, and leaves this cache alone."""
        return Findings(self.analysis, self.features, self.cache.copy(progress), terms=self.terms)

    # The features' results

    def result(self, feature: Feature) -> Result | None:
        """None where the feature does not apply."""
        if feature.needs_score and not self.analysis.markers:
            return None
        result = feature.result(self if feature.samples is Samples.EACH else self.in_development)
        return result if result.applies() else None

    def results(self) -> Iterator[tuple[Feature, Result]]:
        """Those that the outputs give for these people. One with a headline comes first."""
        analysis = self.analysis
        given = {
            Samples.EACH: True,
            Samples.DEVELOPMENT: not analysis.on_validation,
            Samples.BOTH: analysis.on_validation or not analysis.validation,
        }
        return self._asked_for(feature for feature in self.features if given[feature.samples])

    def results_once(self) -> Iterator[tuple[Feature, Result]]:
        """One for each feature, for what is said only once, such as the methods."""
        return self.in_development._asked_for(self.features)

    def _asked_for(self, features: Iterable[Feature]) -> Iterator[tuple[Feature, Result]]:
        found = []
        for feature in features:
            is_wanted = feature.request is None or self.analysis.spec.get(feature.request)
            if is_wanted and (result := self.result(feature)):
                found.append((feature, result))
        return iter(sorted(found, key=lambda pair: pair[1].headline() is None))

    @property
    def headline(self) -> Headline | None:
        """The overall result of these people, if a feature has one."""
        return next(filter(None, (result.headline() for _, result in self.results())), None)

    def first_page(self, index: int) -> list[str]:
        """The paragraphs that open a report and the Results page. An overall result is alone."""
        results = [result for _, result in self.results()]
        overall = [result for result in results if result.headline()]
        return [text for result in overall or results for text in result.first_page(index)]

    def json_results(self) -> list[Result]:
        given = dict(self.results())
        always = (f for f in self.features if f.always_in_json and self.analysis.markers)
        given |= {feature: feature.result(self) for feature in always}
        return [given[feature] for feature in self.features if feature in given]

    def notices(self) -> list[Notice]:
        """One that holds for only one of two sets of data says which."""
        found = {side.analysis.data_name: side._own_notices() for side in self.each_sample}
        notices = []
        for data_name, of_side in found.items():
            for notice in of_side:
                if not all(notice in others for others in found.values()):
                    notice = notice.of_data(data_name)
                notices.append(notice)
        return list(dict.fromkeys(notices))

    def _own_notices(self) -> list[Notice]:
        return [notice for _, result in self.results() for notice in result.notices()]

    def leading_tables(self) -> list[ResultTable]:
        """Those that lead every output, the main table first. Each speaks of all the data."""
        return [table for _, result in self.results_once() for table in result.leading_tables()]

    def tables(self, *, details: bool = False) -> list[ResultTable]:
        """Every table after the leading ones, those of the validation data first."""
        tables = []
        for side in self.each_sample:
            of_side = []
            for feature, result in side.results():
                of_side += _tables_of(feature, result, details=details)
            tables += joined_by_key(of_side)
        return tables

    def tables_of(self, features: Sequence[Feature], most: int | None = None) -> list[ResultTable]:
        """`most` keeps only so many of a feature's first tables, and of each score's."""
        return [
            table
            for side in self.each_sample
            for feature, result in side.results()
            if feature in features
            for table in _tables_of(feature, result, details=False, most=most)
        ]

    def on_tab(self, tab: Tab) -> list[tuple[Feature, Result]]:
        features = [feature for feature in self.features if feature.tab == tab]
        return [(feature, result) for feature in features if (result := self.result(feature))]

    def tables_on_tab(self, tab: Tab) -> list[ResultTable]:
        """Those that are not of one score."""
        tables = []
        for feature, result in self._on_tab_in_each_sample(tab):
            tables += _labelled(feature, result, result.tables(), result.analysis.markers)
        return joined_by_key(tables)

    def score_tables_on_tab(self, tab: Tab, index: int) -> list[ResultTable]:
        tables = []
        for feature, result in self._on_tab_in_each_sample(tab):
            marker = result.analysis.markers[index]
            tables += _labelled(feature, result, result.score_tables(index), [marker])
        return joined_by_key(tables)

    def key_tables_on_tab(self, tab: Tab) -> list[ResultTable]:
        """Those of a short report. With validation data, it leaves out their development twins."""
        tables = []
        for feature in self.features:
            if feature.tab == tab and (result := self.leading.result(feature)) and result.is_key():
                tables += _tables_of(feature, result, details=False, most=feature.key_tables)
        return joined_by_key(tables)

    def has_score_tables(self, tab: Tab) -> bool:
        """Whether some score may have tables of its own there. It works none out."""
        kinds = (feature.result for feature, _ in self._on_tab_in_each_sample(tab))
        return any(kind.score_tables is not Result.score_tables for kind in kinds)

    def _on_tab_in_each_sample(self, tab: Tab) -> Iterator[tuple[Feature, Result]]:
        """A feature's result in the validation data, and then in the development data."""
        for feature in self.features:
            if feature.tab == tab:
                sides = self.each_sample if feature.samples is Samples.EACH else [self]
                yield from ((feature, result) for side in sides if (result := side.result(feature)))

    def marker_data(self, marker: Marker, cutoff: Cutoff) -> Data:
        parts = (result.marker_data(marker, cutoff) for result in self.json_results())
        return reduce(merged, parts, Data(name=marker.name))


def _draws_per_replicate(marker: Marker) -> int:
    curve = marker.curve
    if not curve.design.independent:
        # Rows that are in neither class, such as the censored, are redrawn too.
        return DRAWS_PER_DESIGNED_ROW * marker.used
    # Where many people share a cell, the cell is drawn at once.
    return min(sum(curve.sizes), CROWDED * len(curve.corners))


def _tables_of(
    feature: Feature, result: Result, *, details: bool, most: int | None = None
) -> list[ResultTable]:
    markers = result.analysis.markers
    tables = _labelled(feature, result, result.tables()[:most], markers)
    for index, marker in enumerate(markers):
        tables += _labelled(feature, result, result.score_tables(index)[:most], [marker])
    if details:
        tables += _labelled(feature, result, result.details(), markers)
    return tables


def _labelled(
    feature: Feature, result: Result, tables: list[ResultTable], markers: Sequence[Marker]
) -> list[ResultTable]:
    """Each says which data it is of, and whether a score in it was picked from a ranking."""
    analysis = result.analysis
    ending = "" if feature.samples is Samples.BOTH else wording.in_data(analysis)
    judges_scores = feature.needs_score and feature.topic not in (Topic.DATA, Topic.MODEL)
    note = wording.if_picked(analysis, markers) if judges_scores and tables else ""
    return [
        replace(
            table,
            title=table.title + ending,
            notes=[*table.notes, note],
            # Tables of different data are never joined.
            key=table.key + ending if table.key else "",
        )
        for table in tables
    ]
