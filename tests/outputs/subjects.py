"""Whom and what a piece of text is about, and so which of the oracle's values apply."""

import re
from dataclasses import dataclass, field, replace

from roc_app.stats.measures import MEASURES
from tests.outputs import labels
from tests.outputs.oracle.values import AnyOf


@dataclass(frozen=True)
class Subject:
    expected: dict
    # None for the first score.
    score: str | None = None
    development: bool = False
    corrected: bool = False
    # The subgroup, zone, class, term, ranked column or pair that is spoken of.
    row: dict = field(default_factory=dict)
    # Where a title says so: the rows that stand in place of the usual pairs or subgroups.
    titled_rows: dict = field(default_factory=dict)

    def after_reading(self, text):
        changes = {}
        if re.search(labels.VALIDATION, text):
            changes["development"] = False
        elif re.search(labels.DEVELOPMENT, text):
            changes["development"] = True
        if re.search(labels.CORRECTED, text):
            changes["corrected"] = True
        subject = replace(self, **changes)
        names = _named_in(text, [marker["name"] for marker in self.expected["markers"]])
        if len(names) == 2:
            subject = subject.of_row("pairs", text)
        for row in self._rows("groups") + self._rows("classes"):
            # As in a legend.
            if re.match(rf"(\w+ = )?{re.escape(row['name'])}: ", text):
                subject = replace(subject, row=row)
        subject = replace(subject, score=names[0]) if names else subject
        return subject._under_title(text)

    def _under_title(self, text):
        if match := re.search(labels.GAPS, text):
            gaps = self._results["group_gaps"][match[1]]
            return replace(self, titled_rows={"pairs": gaps["pairs"], "gaps": gaps})
        if re.search(labels.WITHIN, text):
            return replace(self, titled_rows={"groups": self._by_group["groups"]})
        if re.search(labels.INTERACTION, text):
            return replace(
                self, titled_rows={"pairs": [self._by_group | self._by_group["interaction"]]}
            )
        return self

    @property
    def _by_group(self):
        return self.expected.get("comparisons_by_group", [{}])[0]

    def of_item(self, kind, name, slot):
        """What one item of a list in a sentence is about."""
        alone = replace(self, row={})
        if kind == "scores":
            return replace(alone, score=name)
        if kind == "zones":
            return replace(self, row=next(z for z in alone._rows(kind) if z["range"] == name))
        if kind == "terms":
            return replace(
                self, row=next(t for t in alone._rows(kind) if t["name"].startswith(name))
            )
        if slot == "difference":
            alone = replace(alone, titled_rows={"groups": self._by_group["groups"]})
        return alone.of_row(kind, name)

    def of_row(self, kind, label):
        if kind is None:
            return self.after_reading(label)
        rows = self._rows(kind)
        if kind == "pairs":
            names = _named_in(label, {pair[side] for pair in rows for side in "ab"})
            found = [pair for pair in rows if [pair["a"], pair["b"]] == names]
        elif kind == "zones":
            named = zip(labels.ZONE_NAMES, rows, strict=True)
            found = [zone for name, zone in named if label == f"{name}: {zone['range']}"]
        else:
            found = [row for row in rows if label.partition(",")[0] == row["name"]]
        # A row that the oracle lacks has no values, and must not borrow those of its score.
        return replace(self, row=found[0] if found else {"name": label})

    @property
    def _marker(self):
        markers = self.expected["markers"]
        return next((marker for marker in markers if marker["name"] == self.score), markers[0])

    @property
    def _results(self):
        return self._marker if self.development else self._marker.get("validation", self._marker)

    def _rows(self, kind):
        if kind in self.titled_rows:
            return self.titled_rows[kind]
        if kind == "pairs":
            return self._pairs_of_scores + self._results.get("group_comparisons", [])
        if kind == "classes":
            return self.expected.get("multiclass", {}).get("classes", [])
        if kind == "ranking":
            return [row | {"p": row["auc"]["p"]} for row in self.expected["ranking"]]
        if kind == "terms":
            model = self.expected["model"]
            ratios = model["odds_ratios"] | model["odds_ratios_per_step"]
            rows = []
            for name, term in {"(Intercept)": model["intercept"], **model["coefficients"]}.items():
                step = ratios.get(name, {}).get("step", 1)
                per_step = {end: step * term[end] for end in ("value", "low", "high")}
                row = {"name": name, "step": step, "coefficient": per_step, "p": term["p"]}
                rows.append(row | {"odds_ratio": ratios.get(name), "per_unit": term["value"]})
            return rows
        return self._results.get(kind, [])

    @property
    def _pairs_of_scores(self):
        validated = [] if self.development else self.expected.get("validation_comparisons")
        return validated or self.expected["comparisons"]

    def value(self, path):
        """None where the oracle has no such value."""
        results = self.row or self._results
        aucs = [group["auc"] for group in self._results.get("groups", []) if "auc" in group]
        found = {
            **self.expected,
            "development": self._marker,
            "gaps": self.titled_rows.get("gaps"),
            "interaction": self._by_group.get("interaction"),
            "first_cutoff": self.expected["markers"][0]["cutoff"]["value"],
            "second_cutoff": self.expected["markers"][-1]["cutoff"]["value"],
            "overall": self.expected.get("overall") or results.get("group_overall"),
            "number_of_pairs": sum(
                pair["p"] is not None for pair in self._pairs_of_scores or self._rows("pairs")
            ),
            "between_groups": self._results.get("group_overall")
            or next(iter(self._results.get("group_comparisons", [])), None),
            "number_ranked": len(self.expected.get("ranking", [])),
            "rule_number": self._marker["cutoff"].get("rule_number"),
            "sign": self._results["cutoff"]["sign"],
            "cutoff": self._results["cutoff"],
            "any_edge_or_subgroup_auc": AnyOf(
                [*self._results["zone_edges"], *aucs, self._results["auc"]]
            ),
            **results,
            **results.get("cutoff", {}),
        }
        if self.corrected:
            found |= dict.fromkeys(MEASURES) | found.get("corrected", {})
        for key in path.split("."):
            found = found[int(key)] if key.isdigit() else (found or {}).get(key)
        return found


def _named_in(text, names):
    """In the order of first mention."""
    found = re.findall(rf"\b(?:{'|'.join(names)})\b", text) if names else []
    return list(dict.fromkeys(found))
