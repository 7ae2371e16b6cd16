# The unrelated set, the components that are fitted to it, and the models that take those.


rule unrelated:
    input:
        RELATIVES,
        description=DESCRIPTION,
    output:
        multiext("results/unrelated", ".keep", ".remove", ".families.tsv", ".json"),
    log:
        "logs/unrelated.log",
    resources:
        mem_mb=list_mb,
    params:
        prefix=lambda wildcards, output: output[0].removesuffix(".keep"),
        words=words(lambda wildcards: [limit(), *options("prune")]),
    shell:
        "{ARGKIN:q} prune {input[0]} {params.words:q} --threads 1 -o {params.prefix} 2> {log}"


rule pca:
    input:
        MATRIX,
        SOURCES.values(),
        unrelated="results/unrelated.keep",
        description=DESCRIPTION,
    output:
        multiext("results/pca", ".eigenvec", ".eigenval"),
    log:
        "logs/pca.log",
    threads: config["threads"]
    resources:
        mem_mb=request(analysis_bytes),
    params:
        words=relatedness("pca"),
        components=config["components"],
    shell:
        "{ARGKIN:q} pca {params.words:q} --fit-on {input.unrelated} -k {params.components}"
        " --threads {threads} -o {output[0]} 2> {log}"


rule heritability:
    input:
        MATRIX,
        SOURCES.values(),
        TABLES,
        "results/pca.eigenvec",
        description=DESCRIPTION,
    output:
        "results/heritability.json",
    log:
        "logs/heritability.log",
    threads: config["threads"]
    resources:
        mem_mb=request(analysis_bytes),
    params:
        words=relatedness("reml"),
        model=words(lambda wildcards: model()),
    shell:
        "{ARGKIN:q} reml {params.words:q} {params.model:q} --threads {threads} -o {output} 2> {log}"


rule association_part:
    input:
        matrix_parts(),
        VARIANTS.values(),
        TABLES,
        "results/pca.eigenvec",
        description=DESCRIPTION,
    output:
        temp(multiext("parts/association.{part}", ".tsv", ".tsv.json")),
    log:
        "logs/association.{part}.log",
    threads: config["threads"]
    resources:
        mem_mb=request(association_bytes),
    params:
        words=words(lambda wildcards: named(VARIANTS) + model() + options("gwas")),
        matrices=parts_by_chromosome(),
        parts=config["variant_parts"],
    shell:
        "{ARGKIN:q} gwas {params.words:q} --grm {params.matrices}"
        " --part {wildcards.part}/{params.parts} --threads {threads} -o {output[0]} 2> {log}"


rule association:
    input:
        numbered("parts/association.{}.tsv.json", "variant_parts"),
        parts=numbered("parts/association.{}.tsv", "variant_parts"),
    output:
        "results/association.tsv",
    log:
        "logs/association.log",
    resources:
        mem_mb=table_mb,
    shell:
        "{ARGKIN:q} merge {input.parts} --threads 1 -o {output} 2> {log}"
