"""Writes results.h5 from chosen numbers, by the layout that docs/results.md gives."""
import h5py
import numpy as np

PLACE = "dataset split probe predictor run "
ROWS = "value_rows audit_rows note_rows column_rows degree_rows user_rows roc_points"


def table(group, name, header, rows):
    if not rows:
        return
    rows = [tuple(cell.encode() if isinstance(cell, str) else cell for cell in row) for row in rows]
    types = [(key, h5py.string_dtype("utf-8", max(map(len, cells)) + 1)
              if isinstance(cells[0], bytes) else type(cells[0]))
             for key, cells in zip(header.split(), zip(*rows))]
    group[name] = np.array(rows, dtype=types)


def write_store(folder, datasets, metric="map", hidden=20.0, other=80.0):
    """`datasets` maps each name to {label: a value per run}."""
    facts, pieces, values, audit = [], [], [], []
    for name, predictors in datasets.items():
        setting = (name, "edges", "0.2")
        facts += [(*setting, "", "group", "", "all"),
                  (*setting, "", "protocol", "fingerprint", name)]
        for label, runs in predictors.items():
            facts.append((*setting, label, "series", "", ""))
            for run, value in enumerate(runs, 1):
                place = (*setting, label, run)
                pieces.append((*place, 1.0, 0.001, 1, 2, 0, 0, 0, 0, 0))
                values.append((*place, "all", metric, "", float(value)))
                audit += [(*place, "hidden-links", "", hidden), (*place, "other-links", "", other)]
    folder.mkdir()
    with h5py.File(folder / "results.h5", "w") as file:
        file.attrs["format"], file.attrs["lineage"] = 1, 1
        table(file, "facts", "dataset split probe predictor kind key value", facts)
        table(file, "pieces", PLACE + "seconds seconds_per_user " + ROWS, pieces)
        table(file, "values", PLACE + "group metric k value", values)
        table(file, "audit", PLACE + "item k value", audit)
        for number in range(len(datasets)):
            file.create_group(f"settings/{number + 1}")
    return folder
