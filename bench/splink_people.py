# /// script
# requires-python = ">=3.11"
# dependencies = ["splink==5.0.0"]
# ///
"""Clusters the list of make_people.py with Splink on DuckDB, without labels.

The cleaning, the model and the threshold are written for that list: the fastest settings and the best threshold found.
"""

import argparse
import logging

import duckdb
import splink.comparison_level_library as levels
import splink.comparison_library as compare
from splink import DuckDBAPI, Linker, SettingsCreator, block_on

THRESHOLD = 0.9999
CLEANED = """
    create table records as select *,
        lower(first_name) as given,
        regexp_replace(lower(last_name), ' jr$', '') as family,
        nullif(dob, '1900-01-01') as born,
        case when lower(email) not in ('none@none.com', 'n/a', 'noemail@example.com') then lower(email) end as mail,
        nullif(nullif(nullif(right(regexp_replace(phone, '[^0-9]', '', 'g'), 10), ''), '0000000000'), '9999999999')
            as tel,
        regexp_replace(lower(street), '[^a-z0-9 ]', '', 'g') as road,
        lpad(zip, 5, '0') as area
    from (select nullif(trim(columns(*)), '') from read_csv(?, all_varchar = true, header = true))
"""
HOME = [
    levels.And(levels.NullLevel("tel"), levels.NullLevel("road")),
    levels.CustomLevel("tel_l = tel_r or (area_l = area_r and jaro_winkler_similarity(road_l, road_r) > 0.88)"),
    levels.CustomLevel("levenshtein(tel_l, tel_r) <= 2 or area_l = area_r"),
    levels.ElseLevel(),
]
SETTINGS = SettingsCreator(
    link_type="dedupe_only",
    unique_id_column_name="record_id",
    comparisons=[
        compare.NameComparison("given"),
        compare.NameComparison("family"),
        compare.LevenshteinAtThresholds("born", [1, 2]),
        compare.LevenshteinAtThresholds("mail", 2),
        compare.CustomComparison(HOME, output_column_name="home"),
    ],
    blocking_rules_to_generate_predictions=[
        block_on("given", "family"),
        block_on("mail"),
        block_on("tel"),
        *(block_on("born", column) for column in ("given", "family")),
        *(block_on("area", column) for column in ("given", "family", "born", "substr(road,1,5)")),
    ],
    retain_matching_columns=False,
)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("records")
    parser.add_argument("out")
    args = parser.parse_args()
    database = duckdb.connect(config={"autoinstall_known_extensions": False})
    database.execute("set enable_progress_bar = false")
    database.execute(CLEANED, [args.records])
    linker = Linker([DuckDBAPI(connection=database).register("records")], SETTINGS, log_level=logging.WARNING)
    sure = [block_on("mail"), block_on("given", "family", "born")]
    linker.training.estimate_probability_two_random_records_match(sure, recall=0.6)
    linker.training.estimate_u_using_random_sampling(max_pairs=1e6, seed=1)
    for rule in (block_on("mail", "born"), block_on("given", "family", "born")):
        linker.training.estimate_parameters_using_expectation_maximisation(rule, estimate_without_term_frequencies=True)
    pairs = linker.inference.predict(threshold_match_probability=THRESHOLD)
    clusters = linker.clustering.cluster_pairwise_predictions_at_threshold(pairs, threshold_match_probability=THRESHOLD)
    clusters.as_duckdbpyrelation().select("record_id, cluster_id").order("record_id").write_csv(args.out)


if __name__ == "__main__":
    main()
