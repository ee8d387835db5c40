"""Fits the trees. Usage: fit.py FOLDER WIDTH. Reads FOLDER/rows.bin and writes FOLDER/trees.json."""

import json
import sys
from pathlib import Path

import lightgbm
import numpy

ROUNDS = 150
SETTINGS = {
    "objective": "cross_entropy",
    "learning_rate": 0.1,
    "num_leaves": 24,
    "min_data_in_leaf": 200,
    "min_sum_hessian_in_leaf": 60,
    "feature_fraction": 0.3,
    "lambda_l2": 200,
    "max_bin": 31,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "seed": 1,
    "verbose": -1,
}

folder = Path(sys.argv[1])
# Each row is a line's label, its weight and its features.
rows = numpy.fromfile(folder / "rows.bin", numpy.float32).reshape(-1, int(sys.argv[2]))
data = lightgbm.Dataset(rows[:, 2:].copy(), rows[:, 0].copy(), weight=rows[:, 1] / rows[:, 1].mean())
trees = lightgbm.train(SETTINGS, data, ROUNDS).dump_model()["tree_info"]
(folder / "trees.json").write_text(json.dumps([tree["tree_structure"] for tree in trees]))
