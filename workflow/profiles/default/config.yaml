# A job that was killed is run again, and the jobs that do not need it go on meanwhile.
rerun-incomplete: true
keep-going: true
