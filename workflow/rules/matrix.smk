# The relationship matrix and the list of relatives, each in parts.


rule describe:
    input:
        next(iter(SOURCES.values())),
    output:
        DESCRIPTION,
    log:
        "logs/describe.log",
    resources:
        mem_mb=first_input_mb,
    params:
        argkin=ARGKIN,
    shell:
        "{params.argkin:q} info --threads 1 -- {input:q} > {output} 2> {log}"


rule matrix_part:
    input:
        lambda wildcards: PIECES[wildcards.piece].values(),
        description=DESCRIPTION,
    output:
        temp(multiext("parts/{piece}.{part}", *GCTA[1:])),
        main=temp("parts/{piece}.{part}.grm.bin"),
    log:
        "logs/{piece}.{part}.log",
    threads: config["threads"]
    resources:
        mem_mb=request(matrix_bytes),
    params:
        argkin=ARGKIN,
        command="egrm" if IS_EGRM else "grm",
        words=words(lambda wildcards: named(PIECES[wildcards.piece]) + options("matrix")),
        parts=config["parts"],
        runner_mb=memory.RUNNER_MB,
    shell:
        "{params.argkin:q} {params.command} {params.words:q} --part {wildcards.part}/{params.parts}"
        " --memory $(({resources.mem_mb} - {params.runner_mb}))M --threads {threads}"
        " -o {output.main} 2> {log}"


rule matrix:
    input:
        matrix_parts(ends=GCTA[1:]),
        parts=matrix_parts(ends=GCTA[:1]),
        description=DESCRIPTION,
    output:
        MATRIX[1:],
        main=MATRIX[0],
    log:
        "logs/matrix.log",
    threads: 2
    resources:
        mem_mb=request(merge_bytes),
    params:
        argkin=ARGKIN,
    shell:
        "{params.argkin:q} merge {input.parts} --threads {threads} -o {output.main} 2> {log}"


rule sparse_matrix:
    input:
        MATRIX[1:],
        main=MATRIX[0],
        description=DESCRIPTION,
    output:
        multiext("results/relatives", ".grm.id", ".grm.sp.json"),
        main="results/relatives.grm.sp",
    log:
        "logs/relatives.log",
    resources:
        mem_mb=request(merge_bytes),
    params:
        argkin=ARGKIN,
        cutoff=config.get("cutoff"),
    shell:
        "{params.argkin:q} merge {input.main} --cutoff={params.cutoff} --threads 1 -o {output.main} 2> {log}"


rule kinship_part:
    input:
        VARIANTS.values(),
        description=DESCRIPTION,
    output:
        temp("parts/kinship.{part}.kin0.json"),
        main=temp("parts/kinship.{part}.kin0"),
    log:
        "logs/kinship.{part}.log",
    threads: config["threads"]
    resources:
        mem_mb=request(kinship_bytes),
    params:
        argkin=ARGKIN,
        words=words(lambda wildcards: named(VARIANTS) + options("kinship")),
        parts=config["parts"],
        # A little under the degree's limit, which prune applies.
        cutoff=0.9 * 2 ** -(config["degree"] + 1.5),
    shell:
        "{params.argkin:q} grm {params.words:q} --method king --cutoff {params.cutoff}"
        " --part {wildcards.part}/{params.parts} --threads {threads} -o {output.main} 2> {log}"


rule kinship:
    input:
        numbered("parts/kinship.{}.kin0.json", "parts"),
        parts=numbered("parts/kinship.{}.kin0", "parts"),
        description=DESCRIPTION,
    output:
        "results/relatives.kin0.json",
        main="results/relatives.kin0",
    log:
        "logs/relatives.log",
    resources:
        mem_mb=request(merge_bytes),
    params:
        argkin=ARGKIN,
    shell:
        "{params.argkin:q} merge {input.parts} --threads 1 -o {output.main} 2> {log}"
