"""Writes the example files. The breast cancer one needs scikit-learn, which ships those data."""

from pathlib import Path

import numpy as np
import pandas as pd
from scipy.special import expit

import roc_app

HERE = Path(__file__).parent
PATIENTS, WITH_PAD, UNDER_TWO_PERCENT, HIGHEST_RISK = 3983, 277, 312, 0.53


def synthetic_pad(seed: int = 1) -> pd.DataFrame:
    """Invented patients, whose outcomes are drawn from their own true risk."""
    random, pool = np.random.default_rng(seed), 1_000_000
    age = random.triangular(40, 60, 89, pool).round()
    smoking = random.choice(3, pool, p=[0.47, 0.33, 0.2])
    diabetes = random.random(pool) < 0.14
    systolic = (random.normal(132, 17, pool) + 0.4 * (age - 63)).round()
    egfr = (random.normal(80, 16, pool) - 0.6 * (age - 63)).round()
    log_odds = -3.2 + 0.052 * (age - 63) + np.array([0, 0.4, 0.95])[smoking] + 0.6 * diabetes
    log_odds += 0.011 * (systolic - 132) - 0.011 * (egfr - 80)
    people = pd.DataFrame(
        {
            "risk": expit(log_odds).round(4),
            "age": age.astype(int),
            "sex": random.choice(["female", "male"], pool),
            "smoking": np.array(["never", "former", "current"])[smoking],
            "diabetes": np.where(diabetes, "Yes", "No"),
            "systolic_bp": systolic.astype(int),
            "egfr": egfr.astype(int),
        }
    )
    risk = people["risk"]
    low = people[risk < 0.02].head(UNDER_TWO_PERCENT)
    top = people[risk.between(HIGHEST_RISK - 0.005, HIGHEST_RISK)].head(1)
    rest = people[risk.between(0.02, HIGHEST_RISK - 0.005)].head(PATIENTS - len(low) - 1)
    table = pd.concat([low, top, rest]).sample(frac=1, random_state=seed)
    risks = table["risk"].to_numpy()
    while True:
        ill = (random.random(PATIENTS) < risks) & (risks >= 0.02)
        if ill.sum() == WITH_PAD:
            cutoff = roc_app.evaluate(ill, risks).cutoff().value
            if cutoff is not None and abs(cutoff - 0.07) < 0.001:
                break
    table.insert(0, "PAD", np.where(ill, "Yes", "No"))
    table.insert(0, "patient", np.arange(1, PATIENTS + 1))
    return table


def synthetic_readers(seed: int = 4) -> pd.DataFrame:
    """Invented ratings from 1 to 7. Readers differ in their skill and in how high they rate."""
    random, cases, readers = np.random.default_rng(seed), 120, 6
    ill = random.permutation(cases) < 50
    case, reader, aided = np.indices((cases, readers, 2)).reshape(3, -1)
    skill = random.normal(1.45, 0.2, (readers, 1)) + random.normal([0, 0.45], 0.1, (readers, 2))
    seen = ill[case] * skill[reader, aided] + random.normal(0, 0.65, cases)[case]
    seen += random.normal(0, 0.45, (cases, readers))[case, reader]
    seen += random.normal(0, 0.25, readers)[reader] + random.normal(0, 0.6, len(case))
    return pd.DataFrame(
        {
            "case": case + 1,
            "reader": [f"R{number + 1}" for number in reader],
            "reading": np.where(aided, "AI-aided", "Unaided"),
            "cancer": np.where(ill[case], "Yes", "No"),
            "rating": 1 + np.digitize(seen, np.linspace(-0.6, 2.4, 6)),
        }
    )


def synthetic_relapse(seed: int = 3) -> pd.DataFrame:
    """Invented patients, each followed until a relapse, a death without one, or censoring."""
    random, patients = np.random.default_rng(seed), 320
    severity = random.normal(size=patients)
    years_until = {
        "censored": np.minimum(random.uniform(2, 8, patients), random.exponential(25, patients)),
        "relapse": random.weibull(1.1, patients) * 8 / np.exp(severity),
        "death": random.exponential(25, patients),
    }
    ends = pd.DataFrame(years_until)
    return pd.DataFrame(
        {
            "patient": np.arange(1, patients + 1),
            "years": ends.min(axis=1).round(2).clip(0.01),
            "status": ends.idxmin(axis=1),
            "gene score": (50 + 12 * severity + random.normal(0, 6, patients)).round(),
            "tumour size": np.exp(3 + 0.25 * severity + random.normal(0, 0.35, patients)).round(),
        }
    ).astype({"gene score": int, "tumour size": int})


def synthetic_psa(seed: int = 2) -> pd.DataFrame:
    """Invented men, in a sheet as untidy as one that is typed in a clinic."""
    random, men = np.random.default_rng(seed), 240
    ill = random.random(men) < 0.35
    total = np.exp(random.normal(1.8 + 0.22 * ill, 0.4)).round(1)
    free = (total * np.exp(random.normal(-1.6 - 0.4 * ill, 0.35))).round(2)
    biopsy = pd.Series(np.where(ill, "Cancer", "Benign"))
    table = pd.DataFrame(
        {
            "patient": [f"P{number:03}" for number in range(1, men + 1)],
            "biopsy": biopsy.mask(random.random(men) < 0.15, biopsy.str.lower()),
            "total PSA": [f"{value} H" if value > 4 else str(value) for value in total],
            "free PSA": free.astype(str),
        }
    )
    table.loc[[4, 58, 131, 202], "biopsy"] = ""
    table.loc[[2, 40, 77, 115, 163, 219], "free PSA"] = "ND"
    return table


def wisconsin() -> pd.DataFrame:
    from sklearn.datasets import load_breast_cancer

    source = load_breast_cancer()
    table = pd.DataFrame(source.data, columns=source.feature_names)
    table.insert(0, "diagnosis", source.target_names[source.target])
    return table


if __name__ == "__main__":
    synthetic_pad().to_csv(HERE / "pad_synthetic.csv", index=False, lineterminator="\n")
    synthetic_readers().to_csv(HERE / "readers_synthetic.csv", index=False, lineterminator="\n")
    synthetic_relapse().to_csv(HERE / "relapse_synthetic.csv", index=False, lineterminator="\n")
    synthetic_psa().to_csv(HERE / "psa_synthetic.csv", index=False, lineterminator="\n")
    wisconsin().to_csv(HERE / "breast_cancer_wisconsin.csv", index=False, lineterminator="\n")
