"""Writes dcurves.json from the synthetic risks in values.json. It needs `pip install dcurves`."""

import json
from importlib.metadata import version
from pathlib import Path

import pandas as pd
from dcurves import dca

HERE = Path(__file__).parent
data = pd.DataFrame(json.loads((HERE / "values.json").read_text())["models"]["data"])
values = {"version": version("dcurves"), "thresholds": [0.05, 0.2, 0.35, 0.6]}
for name, prevalence in (("sample", None), ("at_10_percent", 0.1)):
    curves = dca(data, "y", ["risk"], values["thresholds"], prevalence=prevalence)
    of_risk = curves[curves.model == "risk"]
    values[name] = {
        key: of_risk[key].tolist() for key in ("net_benefit", "net_intervention_avoided")
    }
(HERE / "dcurves.json").write_text(json.dumps(values, indent=1) + "\n")
