//! Installing the peers, and running the scripts in `benches/peers`.

use xshell::{Shell, cmd};

const PACKAGES: &str = "arg-needle-lib dendropy msprime pandas setuptools tqdm tskit tszip wheel";

/// tsinfer and tszip need different versions of Zarr, so each has its own environment.
pub const INFERENCE_PACKAGES: &str = "msprime tsdate tsinfer";

/// PLINK 2, and the Python programs of `timings.py`.
pub fn common(peers: &Peers) -> anyhow::Result<()> {
    // Debian's PLINK 2 takes the system's BLAS, and without OpenBLAS it is ten times slower.
    peers.debian(&["libopenblas0-pthread", "plink2"])?;
    // egrm builds its C extension only if it can see NumPy.
    peers.environment("peers", &[PACKAGES, "--no-build-isolation egrm"])
}

/// The folder that the benchmarks run in.
pub struct Peers<'a> {
    pub shell: &'a Shell,
}

impl<'a> Peers<'a> {
    /// Builds argkin, moves the shell there, and links `argkin`, `scripts` and `reference` into it.
    pub fn new(shell: &'a Shell) -> anyhow::Result<Self> {
        let metadata = cargo_metadata::MetadataCommand::new().no_deps().exec()?;
        let (workspace, target) =
            (metadata.workspace_root.as_std_path(), &metadata.target_directory);
        cmd!(shell, "cargo build --release --package argkin").run()?;
        shell.change_dir(shell.create_dir(target.join("bench"))?);
        let argkin = target.join("release/argkin");
        let reference =
            std::env::var_os("ARGKIN_REFERENCE").unwrap_or("../shared/reference".into());
        let links = [
            ("argkin", argkin.as_ref()),
            ("scripts", "benches/peers".as_ref()),
            ("reference", &*reference),
        ];
        for (name, target) in links.map(|(name, target)| (name, workspace.join(target))) {
            cmd!(shell, "ln -sfn {target} {name}").quiet().run()?;
        }
        shell.set_var("OMP_NUM_THREADS", "1");
        shell.set_var("NUMBA_NUM_THREADS", "1");
        // Debian's OpenBLAS falls back to slow kernels on processors newer than itself.
        #[cfg(target_arch = "x86_64")]
        shell.set_var(
            "OPENBLAS_CORETYPE",
            if is_x86_feature_detected!("avx512f") { "SKYLAKEX" } else { "HASWELL" },
        );
        let peers = Self { shell };
        peers.debian(&["time"])?;
        Ok(peers)
    }

    /// Installs Debian's packages, unless they are there.
    pub fn debian(&self, packages: &[&str]) -> anyhow::Result<()> {
        let query = cmd!(self.shell, "dpkg -s {packages...}");
        if query.quiet().ignore_stdout().ignore_stderr().run().is_err() {
            cmd!(self.shell, "apt-get update -qq").run()?;
            cmd!(self.shell, "apt-get install -y -qq {packages...}").ignore_stdout().run()?;
        }
        Ok(())
    }

    /// Runs `work` unless it has been done under this name.
    pub fn once(
        &self,
        name: &str,
        work: impl FnOnce() -> anyhow::Result<()>,
    ) -> anyhow::Result<()> {
        let done = format!("{name}.made");
        if !self.shell.path_exists(&done) {
            work()?;
            self.shell.write_file(done, "")?;
        }
        Ok(())
    }

    /// Makes a Python environment, with one `pip install` for each of `installs`.
    pub fn environment(&self, name: &str, installs: &[&str]) -> anyhow::Result<()> {
        self.once(name, || {
            cmd!(self.shell, "python3 -m venv {name}").run()?;
            for packages in installs.iter().map(|packages| packages.split(' ')) {
                cmd!(self.shell, "./{name}/bin/pip install -q {packages...}").run()?;
            }
            Ok(())
        })
    }

    /// Makes an input with one of the scripts.
    pub fn make(&self, &(script, file): &(&str, &str)) -> anyhow::Result<()> {
        self.once(file, || {
            let environment = if file.starts_with("tsinfer") { "inference" } else { "peers" };
            self.environment(environment, &[INFERENCE_PACKAGES])?;
            let script = cmd!(self.shell, "./{environment}/bin/python scripts/{script} . {file}");
            Ok(script.ignore_stdout().run()?)
        })
    }

    /// Runs argkin, and returns its standard output.
    pub fn argkin(&self, arguments: &str) -> anyhow::Result<String> {
        let words = arguments.split_whitespace();
        Ok(cmd!(self.shell, "./argkin {words...} --quiet").quiet().read()?)
    }

    /// The seconds that a command prints.
    pub fn seconds(&self, command: &str) -> anyhow::Result<f64> {
        let words = command.split_whitespace();
        Ok(cmd!(self.shell, "env {words...}").quiet().read()?.trim().parse()?)
    }
}
