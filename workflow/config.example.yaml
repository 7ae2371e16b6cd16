# Give args, genotypes or both. With both, the matrix is the eGRM and the genotypes are tested.
args:
  "1": data/chr1.trees
  "2": data/chr2.trees
genotypes:
  "1": data/chr1.bed
  "2": data/chr2.bed

# With no table of traits, the workflow ends at the principal components.
pheno: data/traits.csv
trait: height
covar: [data/age.csv]

parts: 8
variant_parts: 20

options:
  matrix: [--maf, "0.01"]
