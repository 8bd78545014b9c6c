# edgeR's TMM, then voom. It reads raw doubles from its folder, and writes a p-value for each gene.
suppressMessages(library(edgeR))
read <- function(name) readBin(name, "double", file.size(name) / 8)
y <- read("y")
pair <- read("pair")
design <- if (length(pair)) model.matrix(~ factor(pair) + y) else model.matrix(~y)
counts <- calcNormFactors(DGEList(matrix(read("reads"), ncol = length(y))))
writeBin(eBayes(lmFit(voom(counts, design), design))$p.value[, "y"], "p")
