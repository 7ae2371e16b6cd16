executor: slurm
jobs: 200
# Each further attempt asks for more memory.
retries: 2
latency-wait: 60
default-resources:
  runtime: 720
  # slurm_account: ...
  # slurm_partition: ...
