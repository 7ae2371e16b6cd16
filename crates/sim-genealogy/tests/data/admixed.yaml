description: An invented history with a split, growth, decline, one-way migration, pulses and admixture.
time_units: years
generation_time: 10
demes:
  - name: root
    epochs:
      - {start_size: 800, end_time: 20000}
  - name: north
    ancestors: [root]
    epochs:
      - {start_size: 200, end_time: 8000}
      - {start_size: 100, end_size: 3000}
  - name: south
    ancestors: [root]
    epochs:
      - {start_size: 2000, end_size: 300}
  - name: mixed
    ancestors: [north, south]
    proportions: [0.3, 0.7]
    start_time: 1000
    epochs:
      - {start_size: 400}
migrations:
  - {source: north, dest: south, rate: 0.001, start_time: 12000, end_time: 4000}
pulses:
  - {sources: [south], dest: north, proportions: [0.2], time: 3000}
  - {sources: [north], dest: south, proportions: [0.5], time: 3000}
