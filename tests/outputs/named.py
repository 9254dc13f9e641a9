"""A synthetic study in which everything is renamed, and a search for what should be gone."""

import re

import numpy as np

# Each old name starts with "zq". The new ones hold what markup or a formula would take for code.
SCORE, UNIT, POSITIVE = "$CRP$ <b>", "mg/L", "=Tumour 5%"
STEPS = (
    *("--where", 'zq_age >= 21 and zq_site != "zq_west"', "--derive", "zq_log=log(zq_crp)"),
    *("--rename", "zq_dx=Histology", "--rename", f"zq_crp={SCORE}", "--rename", "zq_risk=Risk"),
    *("--rename", "zq_age=Age", "--rename", "zq_grade=Grade", "--rename", "zq_site=Centre"),
    *("--rename", "zq_set=Phase", "--rename", "zq_log=Log CRP"),
    *("--rename-level", f'Histology:zq_ill="{POSITIVE}",zq_well=Benign'),
    *("--rename-level", "Grade:zq_1=Low,zq_2=Middle,zq_3=High"),
    *("--rename-level", "Centre:zq_north=North,zq_south=South,zq_east=East"),
    *("--rename-level", "Phase:zq_early=Early,zq_late=Late"),
    *("--unit", f"{SCORE}={UNIT}", "--unit", "Age=years", "--row-is", "biopsy"),
)
CHOICES = (
    *("--outcome", "Histology", "--positive", POSITIVE, "--score", SCORE, "--score", "Risk"),
    *("--score", "Grade", "--order", "Grade=Low,Middle,High", "--zones", f"{SCORE}=8,20"),
    *("--predictor", SCORE, "--predictor", "Age", "--predictor", "Grade", "--group", "Centre"),
    *("--validate-rows", "Phase=Late", "--margin", "0.05", "--costs", "3", "--hull", "--bands"),
    *("--partial-specificity", "0.8", "--at-specificity", "0.9", "--other-tools", "--screened"),
    *("--replicates", "200"),
)
# A row of the file, or of a table of results, is still a row.
_STILL_ROWS = re.compile(r'Header in row 1|Row in file|^Row\b|"(\w+_)?rows\w*":|^\W*Rows$', re.M)
_LEFTOVER = re.compile(r".{0,40}(zq_|\b(rows?|people|persons?|observations?)\b).{0,40}", re.I)


def write_study(folder):
    random = np.random.default_rng(7)
    lines = ["zq_dx,zq_crp,zq_risk,zq_age,zq_grade,zq_site,zq_set"]
    for row in range(400):
        ill = random.random() < 0.3
        risk = 1 / (1 + np.exp(-random.normal(1.5 * ill - 1.5)))
        cells = [
            "zq_ill" if ill else "zq_well",
            "" if row % 37 == 5 else f"{random.lognormal(2.2 + 0.6 * ill, 0.5):.1f}",
            "0" if row % 150 == 9 else f"{risk:.3f}",
            str(random.integers(18, 90)),
            f"zq_{1 + random.binomial(2, 0.65 if ill else 0.4)}",
            random.choice(["zq_north", "zq_south", "zq_east", "zq_west"]),
            "zq_late" if row % 3 else "zq_early",
        ]
        lines.append(",".join(cells))
    path = folder / "study.csv"
    path.write_text("\n".join(lines) + "\n")
    return path


def leftovers(text):
    """Old names, and words for the study's units that are not the user's. But for the filter's
    level, which no row has any more, and so could not be renamed."""
    text = _STILL_ROWS.sub("", text.replace("zq_west", ""))
    return sorted({found[0] for found in _LEFTOVER.finditer(text)})
