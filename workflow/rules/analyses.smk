# The unrelated set, the components that are fitted to it, and the models that take those.


rule unrelated:
    input:
        main=RELATIVES,
        description=DESCRIPTION,
    output:
        multiext("results/unrelated", ".keep", ".remove", ".families.tsv", ".json"),
    log:
        "logs/unrelated.log",
    resources:
        mem_mb=list_mb,
    params:
        argkin=ARGKIN,
        prefix=lambda wildcards, output: output[0].removesuffix(".keep"),
        words=words(lambda wildcards: [limit(), *options("prune")]),
    shell:
        "{params.argkin:q} prune {input.main} {params.words:q} --threads 1 -o {params.prefix} 2> {log}"


rule pca:
    input:
        MATRIX,
        SOURCES.values(),
        unrelated="results/unrelated.keep",
        description=DESCRIPTION,
    output:
        "results/pca.eigenval",
        main="results/pca.eigenvec",
    log:
        "logs/pca.log",
    threads: config["threads"]
    resources:
        mem_mb=request(analysis_bytes),
    params:
        argkin=ARGKIN,
        words=relatedness("pca"),
        components=config["components"],
    shell:
        "{params.argkin:q} pca {params.words:q} --fit-on {input.unrelated} -k {params.components}"
        " --threads {threads} -o {output.main} 2> {log}"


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
        argkin=ARGKIN,
        words=relatedness("reml"),
        model=words(lambda wildcards: model()),
    shell:
        "{params.argkin:q} reml {params.words:q} {params.model:q} --threads {threads} -o {output} 2> {log}"


rule association_part:
    input:
        matrix_parts(),
        VARIANTS.values(),
        TABLES,
        "results/pca.eigenvec",
        description=DESCRIPTION,
    output:
        temp("parts/association.{part}.tsv.json"),
        main=temp("parts/association.{part}.tsv"),
    log:
        "logs/association.{part}.log",
    threads: config["threads"]
    resources:
        mem_mb=request(association_bytes),
    params:
        argkin=ARGKIN,
        words=words(lambda wildcards: named(VARIANTS) + model() + options("gwas")),
        matrices=parts_by_chromosome(),
        parts=config["variant_parts"],
    shell:
        "{params.argkin:q} gwas {params.words:q} --grm {params.matrices}"
        " --part {wildcards.part}/{params.parts} --threads {threads} -o {output.main} 2> {log}"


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
    params:
        argkin=ARGKIN,
    shell:
        "{params.argkin:q} merge {input.parts} --threads 1 -o {output} 2> {log}"
