# Prints the seconds that gaston takes, its start-up left out.
# Usage: Rscript gaston.R reml|refit COHORT MATRIX..., where a matrix is the prefix of GCTA's files.
suppressMessages(library(gaston))
setThreadOptions(1)
arguments <- commandArgs(trailingOnly = TRUE)
cohort <- arguments[2]

read_matrix <- function(prefix, n, kept) {
  k <- matrix(0, n, n)
  k[upper.tri(k, diag = TRUE)] <- readBin(paste0(prefix, ".grm.bin"), "double", n * (n + 1) / 2, 4)
  k <- k[kept, kept]
  k + t(k) - diag(diag(k))
}

seconds <- system.time({
  y <- read.table(paste0(cohort, ".pheno"))[[3]]
  kept <- !is.na(y)
  x <- cbind(1, read.table(paste0(cohort, ".covar"))[[3]])[kept, ]
  matrices <- lapply(arguments[-(1:2)], read_matrix, length(y), kept)
  y <- y[kept]
  if (arguments[1] == "refit") {
    genotypes <- read.bed.matrix(cohort, rds = NULL, verbose = FALSE)[kept, ]
    decomposed <- eigen(matrices[[1]], symmetric = TRUE)
    tests <- association.test(genotypes, y, x, method = "lmm", test = "wald", eigenK = decomposed)
    write.table(tests, "out/gaston.tsv")
  } else if (length(matrices) == 1) {
    lmm.diago(y, x, eigenK = eigen(matrices[[1]], symmetric = TRUE), verbose = FALSE)
  } else {
    lmm.aireml(y, x, K = matrices, verbose = FALSE)
  }
})
cat(seconds[["elapsed"]], "\n")
