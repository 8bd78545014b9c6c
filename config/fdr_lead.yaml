# What the lead of `fdr` over `bh` depends on (docs/evidence.md): the correlation in blocks, and the shift of real genes.
#     snakemake --cores 2 --configfile config/fdr_lead.yaml -- results/fdr_lead/tables/precision.parquet
results_dir: results/fdr_lead

scenario_definitions:
  loose_blocks: {use: blocks, params: {rho: 0.5}}

precision:
  studies:
    few: null
    typical:
      replicates: 60
      cells:
        - {scenario: planted, m: 20, n: 600, delta: 0.15}
        - {scenario: planted, m: 20, n: 600, delta: 0.25}
        - {scenario: planted, m: 20, n: 600, delta: 0.35}
        - {scenario: planted, m: 20, n: 600, delta: 0.5}
        - {scenario: planted, m: 50, n: 2000, delta: 0.15}
        - {scenario: planted, m: 50, n: 2000, delta: 0.25}
        - {scenario: planted, m: 50, n: 2000, delta: 0.35}
        - {scenario: planted, m: 50, n: 2000, delta: 0.5}
    wide:
      replicates: 40
      cells:
        - {scenario: blocks, m: 124, n: 5000}
        - {scenario: loose_blocks, m: 124, n: 5000}
