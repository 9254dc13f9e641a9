"""Many kinds of study, for the tests of the text of a paper."""

import shlex
from functools import cache
from pathlib import Path

from roc_app.cli.parser import parse
from roc_app.command.choices import open_with_choices
from roc_app.core.findings import Findings
from roc_app.features import FEATURES

ROOT = Path(__file__).parents[2]
EXAMPLES, DATA = ROOT / "resources" / "examples", ROOT / "tests" / "outputs" / "data"
PAD = (EXAMPLES / "pad_synthetic.csv", "--outcome PAD --positive Yes --row-is patient")
CLINIC = (DATA / "clinic.csv", "--outcome disease --positive present")
TUMOURS = (EXAMPLES / "breast_cancer_wisconsin.csv", "--outcome diagnosis --positive malignant")
RELAPSE = (
    EXAMPLES / "relapse_synthetic.csv",
    "--outcome status --positive relapse --negative censored --competing death --time years",
)
READERS = (EXAMPLES / "readers_synthetic.csv", "--outcome cancer --reader reader --cluster case")
CAUSES = (DATA / "infections.csv", "--outcome cause --positive bacterial --negative *")
SECOND = shlex.quote(str(DATA / "second.csv"))
TEN_SCORES = " ".join(
    f"--score '{kind} {name}'"
    for kind in ("mean", "worst")
    for name in ("radius", "texture", "area", "smoothness", "symmetry")
)
PAPERS = {
    "markers": (PAD, "--score risk --score age --score egfr --lower egfr --group sex"),
    "target": (PAD, "--score risk --rule sensitivity=0.9 --group diabetes"),
    "own cutoffs": (PAD, "--score age --rule sensitivity=0.9 --group sex --rule-per-group"),
    "external": (
        CLINIC,
        f"--score risk --rule sensitivity=0.9 --net-benefit 0.1,0.3 --validate-file {SECOND}",
    ),
    "time": (RELAPSE, "--score 'gene score' --horizon 3 --horizon 5"),
    "times": (RELAPSE, "--score 'gene score' --score 'tumour size' --horizon 3 --horizon 5"),
    "readers": (READERS, "--score rating --modality reading"),
    "yes/no": (CLINIC, "--score scan"),
    "models": (CLINIC, "--model Base=age,smoker --model Full=age,smoker,egfr --log egfr --impute"),
    "picked": (TUMOURS, "--score 'worst area' --screened"),
    "costs": (CLINIC, "--score egfr --lower egfr --costs fp:20,fn:100 --zones 85,60"),
    "clusters": (CLINIC, "--score risk --score age --cluster egfr"),
    "folds": (CLINIC, "--score risk --score age --fold site"),
    "classes": (
        CAUSES,
        "--score p_bacterial --class viral=p_viral --class bacterial=p_bacterial "
        "--class fungal=p_fungal",
    ),
    "ten": (TUMOURS, f"{TEN_SCORES} --derive 'site=round([mean texture])' --group site"),
    "extras": (
        CLINIC,
        "--score risk --score age --margin 0.05 --partial-specificity 0.8 --at-specificity 0.9 "
        "--hull --deciles --smooth --adjust-for smoker --bands --prevalence 0.1 --group site",
    ),
    "steps": (
        CLINIC,
        "--score ratio --derive 'ratio=age/egfr' --where 'age >= 40' --rename site=Centre "
        "--exclude patient=P003 --because 'withdrew consent' --row-is patient",
    ),
}


@cache
def findings_of_paper(name):
    (file, outcome), choices = PAPERS[name]
    return findings_from(file, f"{outcome} {choices} --replicates 100")


def findings_from(file, choices):
    path, given = parse("analyze", [str(file), *shlex.split(choices)])
    return Findings.of(open_with_choices(path, given)[0], FEATURES)
