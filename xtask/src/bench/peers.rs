//! Installing the peers, and running the scripts in `benches/peers`.

use std::path::PathBuf;

use xshell::{Shell, cmd};

/// Debian's PLINK 2 takes the system's BLAS, and without OpenBLAS it is ten times slower.
const DEBIAN_PACKAGES: [&str; 3] = ["libopenblas0-pthread", "plink2", "time"];
const PACKAGES: &str = "arg-needle-lib dendropy msprime pandas setuptools tqdm tskit tszip wheel";

/// tsinfer and tszip need different versions of Zarr, so each has its own environment.
const INFERENCE_PACKAGES: &str = "msprime tsdate tsinfer";

pub struct Peers<'a> {
    shell: &'a Shell,
    scripts: PathBuf,
}

impl<'a> Peers<'a> {
    pub fn install(shell: &'a Shell, scripts: PathBuf) -> anyhow::Result<Self> {
        if cmd!(shell, "dpkg -s {DEBIAN_PACKAGES...}")
            .quiet()
            .ignore_stdout()
            .ignore_stderr()
            .run()
            .is_err()
        {
            cmd!(shell, "apt-get update -qq").run()?;
            cmd!(shell, "apt-get install -y -qq {DEBIAN_PACKAGES...}").ignore_stdout().run()?;
        }
        shell.set_var("OMP_NUM_THREADS", "1");
        // Debian's OpenBLAS falls back to slow kernels on processors newer than itself.
        #[cfg(target_arch = "x86_64")]
        shell.set_var(
            "OPENBLAS_CORETYPE",
            if is_x86_feature_detected!("avx512f") { "SKYLAKEX" } else { "HASWELL" },
        );
        let peers = Self { shell, scripts };
        // egrm builds its C extension only if it can see NumPy.
        peers.environment("peers", &[PACKAGES, "--no-build-isolation egrm"])?;
        Ok(peers)
    }

    fn environment(&self, name: &str, installs: &[&str]) -> anyhow::Result<()> {
        let done = format!("{name}/installed");
        if !self.shell.path_exists(&done) {
            cmd!(self.shell, "python3 -m venv {name}").run()?;
            for packages in installs.iter().map(|packages| packages.split(' ')) {
                cmd!(self.shell, "./{name}/bin/pip install -q {packages...}").run()?;
            }
            self.shell.write_file(done, "")?;
        }
        Ok(())
    }

    /// Makes an input, unless it is there. `input` is a script's name and a file's.
    pub fn make(&self, input: &(&str, &str)) -> anyhow::Result<()> {
        let (script, file, done) =
            (self.scripts.join(input.0), input.1, format!("{}.made", input.1));
        if !self.shell.path_exists(&done) {
            let environment = if file.starts_with("tsinfer") { "inference" } else { "peers" };
            self.environment(environment, &[INFERENCE_PACKAGES])?;
            cmd!(self.shell, "./{environment}/bin/python {script} . {file}")
                .ignore_stdout()
                .run()?;
            self.shell.write_file(done, "")?;
        }
        Ok(())
    }

    /// The seconds that a Python peer reports, on one thread and with its imports left out.
    pub fn seconds(&self, arguments: &str) -> anyhow::Result<f64> {
        let (script, arguments) = (self.scripts.join("timings.py"), arguments.split(' '));
        Ok(cmd!(self.shell, "./peers/bin/python {script} {arguments...}")
            .quiet()
            .read()?
            .parse()?)
    }
}
