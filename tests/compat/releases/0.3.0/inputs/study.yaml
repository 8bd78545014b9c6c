methods: [none, pc, wr, rfe, lpsvm, arom, bh]
simulation: {l: 30, m: [4, 8], n: [40], replicates: 2}
microarray: {sizes: [50], splits: 2}
c_sweep: {values: [0.01, 1]}
datasets: {search_paths: []}
