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
    shell:
        "{ARGKIN:q} info --threads 1 -- {input:q} > {output} 2> {log}"


rule matrix_part:
    input:
        lambda wildcards: PIECES[wildcards.piece].values(),
        description=DESCRIPTION,
    output:
        temp(multiext("parts/{piece}.{part}", *GCTA)),
    log:
        "logs/{piece}.{part}.log",
    threads: config["threads"]
    resources:
        mem_mb=request(matrix_bytes),
    params:
        command="egrm" if IS_EGRM else "grm",
        words=words(lambda wildcards: named(PIECES[wildcards.piece]) + options("matrix")),
        parts=config["parts"],
        runner_mb=memory.RUNNER_MB,
    shell:
        "{ARGKIN:q} {params.command} {params.words:q} --part {wildcards.part}/{params.parts}"
        " --memory $(({resources.mem_mb} - {params.runner_mb}))M --threads {threads}"
        " -o {output[0]} 2> {log}"


rule matrix:
    input:
        matrix_parts(ends=GCTA[1:]),
        parts=matrix_parts(ends=GCTA[:1]),
        description=DESCRIPTION,
    output:
        MATRIX,
    log:
        "logs/matrix.log",
    threads: 2
    resources:
        mem_mb=request(merge_bytes),
    shell:
        "{ARGKIN:q} merge {input.parts} --threads {threads} -o {output[0]} 2> {log}"


rule sparse_matrix:
    input:
        MATRIX,
        description=DESCRIPTION,
    output:
        multiext("results/relatives", ".grm.sp", ".grm.id", ".grm.sp.json"),
    log:
        "logs/relatives.log",
    resources:
        mem_mb=request(merge_bytes),
    params:
        cutoff=config.get("cutoff"),
    shell:
        "{ARGKIN:q} merge {input[0]} --cutoff={params.cutoff} --threads 1 -o {output[0]} 2> {log}"


rule kinship_part:
    input:
        VARIANTS.values(),
        description=DESCRIPTION,
    output:
        temp(multiext("parts/kinship.{part}", ".kin0", ".kin0.json")),
    log:
        "logs/kinship.{part}.log",
    threads: config["threads"]
    resources:
        mem_mb=request(kinship_bytes),
    params:
        words=words(lambda wildcards: named(VARIANTS) + options("kinship")),
        parts=config["parts"],
        # A little under the degree's limit, which prune applies.
        cutoff=0.9 * 2 ** -(config["degree"] + 1.5),
    shell:
        "{ARGKIN:q} grm {params.words:q} --method king --cutoff {params.cutoff}"
        " --part {wildcards.part}/{params.parts} --threads {threads} -o {output[0]} 2> {log}"


rule kinship:
    input:
        numbered("parts/kinship.{}.kin0.json", "parts"),
        parts=numbered("parts/kinship.{}.kin0", "parts"),
        description=DESCRIPTION,
    output:
        multiext("results/relatives", ".kin0", ".kin0.json"),
    log:
        "logs/relatives.log",
    resources:
        mem_mb=request(merge_bytes),
    shell:
        "{ARGKIN:q} merge {input.parts} --threads 1 -o {output[0]} 2> {log}"
