$schema: https://json-schema.org/draft/2020-12/schema
type: object
additionalProperties: false
anyOf:
  - required: [args]
  - required: [genotypes]
$defs:
  files:
    type: object
    minProperties: 1
    propertyNames: {pattern: "^[A-Za-z0-9_]+$"}
    additionalProperties: {type: string}
  words:
    type: array
    items: {type: [string, number]}
properties:
  args: {$ref: "#/$defs/files"}
  genotypes: {$ref: "#/$defs/files"}
  pheno: {type: string}
  trait: {type: [string, integer], default: 1}
  covar: {type: array, items: {type: string}, default: []}
  association: {type: boolean, default: true}
  components: {type: integer, minimum: 1, default: 10}
  degree: {type: integer, minimum: 0, maximum: 4, default: 2}
  cutoff: {type: number}
  parts: {type: integer, minimum: 1, default: 4}
  variant_parts: {type: integer, minimum: 1, default: 4}
  threads: {type: integer, minimum: 1, default: 4}
  band_mb: {type: integer, minimum: 1, default: 8000}
  largest_dense: {type: integer, minimum: 0, default: 10000}
  argkin: {type: string, default: argkin}
  options:
    type: object
    additionalProperties: false
    default: {}
    properties:
      matrix: {$ref: "#/$defs/words"}
      kinship: {$ref: "#/$defs/words"}
      prune: {$ref: "#/$defs/words"}
      pca: {$ref: "#/$defs/words"}
      reml: {$ref: "#/$defs/words"}
      gwas: {$ref: "#/$defs/words"}
