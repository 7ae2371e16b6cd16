//! A small study with a clean file of every text format.

use std::fs;
use std::io::Write;
use std::process::Command;

use crate::sandbox::{Sandbox, ladders};

/// Each file follows its name. `|` stands for a tab, and `@1` to `@6` for the samples.
const FILES: &str = r#"
== g.vcf
##fileformat=VCFv4.2
#CHROM|POS|ID|REF|ALT|QUAL|FILTER|INFO|FORMAT|@1|@2|@3|@4|@5|@6
1|100|rs1|A|C|.|.|.|GT|0/0|0/1|1/1|0/1|0/0|0/1
1|200|rs2|A|C|.|.|.|GT|0/1|0/0|0/1|1/1|1/1|0/0
1|300|rs3|A|C|.|.|.|GT|1/1|0/1|0/0|0/0|0/1|0/1
X|400|rs4|A|C|.|.|.|GT|0/0|1/1|0/0|1/1|1/1|0/0
== y.txt
id|height
@1|1.65
@2|1.81
@3|1.72
@4|1.58
@5|1.9
@6|1.77
== c.txt
IID|age|site
@1|31.5|north
@2|45.5|south
@3|28.5|north
@4|60.25|south
@5|52.5|south
@6|39.75|north
== ids.txt
id
@6
@5
@4
@3
@2
@1
== some.txt
@2
@4
@5
== variants.txt
rs1
rs3
== weights.txt
snp|weight
rs1|0.25
rs2|1.5
rs3|0.75
== frequencies.txt
snp|a1|freq
rs1|C|0.25
rs2|A|0.4
rs3|C|0.35
== pairs.txt
@1|@2|0.25
@2|@3|0.25
@4|@6|0.5
@3|@5|0.01
== k.kin0
#IID1|IID2|NSNP|KINSHIP
@1|@2|100|0.25
@2|@3|100|0.25
@4|@6|100|0.125
== m.tsv
id|@1|@2|@4
@1|1.25|0.5|0.05
@2|0.5|1.5|0.25
@4|0.05|0.25|1.75
== m.rel
1.25
0.5|1.5
0.05|0.25|1.75
== m.rel.id
#IID
@1
@2
@4
== m.grm
1|1|9|1.25
2|1|9|0.5
2|2|9|1.5
== m.grm.sp
0|0|1.25
1|0|0.5
1|1|1.5
== m.grm.id
F|@1
F|@4
== pedigree.txt
id|father|mother
@1|0|0
@2|0|0
@3|@1|@2
@4|@1|@2
@5|@3|@4
== plan.txt
men|women|unrelated|half
4|4|0|0
5|5|0.2|0.1
== map.txt
chr|position|rate|cM
1|0|1.5|0
1|300000|1.5|0.75
1|1000000|1.5|1.25
== b.fam
F|@1|0|0|1|-9
F|@2|0|0|2|-9
G|@4|0|0|2|-9
== b.bim
1|rs1|0.5|100|C|A
1|rs2|0.75|200|C|A
== p.psam
#IID|SEX
@1|1
@2|2
@4|2
== p.pvar
#CHROM|POS|ID|REF|ALT
1|100|rs1|A|C
1|200|rs2|A|C
== r.Rtab
Gene|@1|@2|@4
adk|1|0|1
gyrB|0|1|1
== kmers.txt
ACGT ¦ a:1 b:1
TTGA ¦ b:1 c:1
== a.fasta
>a
ACGTACGT
>b
ACGTTCGA
>c
AGGTACCT
>d
TCGAACGT
== a.nex
#NEXUS
begin data; dimensions ntax=3 nchar=4;
matrix
'@1' ACGT
'@2' ACTT
'@4' GCTA;
end;
== mask.bed
chr|0|1
chr|5|7
== mask.gff
##gff-version 3
SEQUENCE|GUBBINS|CDS|1|4|0.000|.|0|node="N1";taxa="a d";
== positions.txt
chrom|pos
chr|1
chr|2
chr|3
chr|4
chr|6
chr|8
chr|9
chr|10
== t.nwk
(('@1':1.5,'@2':1.5):1,
('@3':2,'@4':2):0.5);
== t.nex
#NEXUS
begin trees;
translate 1 '@1', 2 '@2', 3 '@4';
tree one = ((1:1.5,2:1.5):1,3:2.5);
end;
== z.anc
NUM_HAPLOTYPES 3
NUM_TREES 2
0: 3:(1.5 0 0 1) 3:(1.5 0 0 1) 4:(4 0 0 1) 4:(2.5 0 0 1) -1:(0 0 0 1)
1: 4:(3 0 0 1) 3:(1 0 0 1) 3:(1 0 0 1) 4:(2 0 0 1) -1:(0 0 0 1)
== z.mut
snp;pos_of_snp;dist;rs-id;tree_index;branch_indices
0;10;20;a;0;1;
1;30;10;b;1;1;
== d.yaml
time_units: generations
demes: [{name: A, epochs: [{start_size: 1000}]}]
"#;

const NAMES: [&str; 6] = ["007", "1e5", "Zoë", "Anne Marie", "7", "bo"];

pub struct Study(pub Sandbox);

impl Study {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        let mut files = FILES.replace('|', "\t").replace('¦', "|");
        for (number, name) in (1..).zip(NAMES) {
            files = files.replace(&format!("@{number}"), name);
        }
        for (name, text) in files.split("== ").skip(1).filter_map(|file| file.split_once('\n')) {
            sandbox.write(name, text);
        }
        sandbox.write("b.bed", b"\x6c\x1b\x01\x0b\x2c");
        sandbox.write("p.pgen", b"\x6c\x1b\x02\x02\0\0\0\x03\0\0\0\x40\x24\x12");
        sandbox.write_arg("s.trees", ladders(&[]));
        Self(sandbox)
    }

    /// Runs a command in which `{}` is `file`. Returns its exit code, what it said, and its outputs,
    /// whose names start with `out`. Their JSON files name the inputs, and are left out.
    pub fn run(&self, line: &str, file: &str) -> (Option<i32>, String, String) {
        let (folder, mut command) = (self.0.path(""), Command::new(env!("CARGO_BIN_EXE_argkin")));
        let words = line.split(' ').map(|word| word.replace("{}", file));
        let ran =
            command.args(words).args(["--threads", "1"]).current_dir(&folder).output().unwrap();
        let mut names: Vec<_> = fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().file_name().into_string().unwrap())
            .collect();
        names.sort();
        let mut outputs = String::new();
        for name in names.iter().filter(|name| name.starts_with("out")) {
            if !name.ends_with(".json") {
                outputs += &String::from_utf8_lossy(&self.0.bytes(name));
            }
            fs::remove_file(self.0.path(name)).unwrap();
        }
        (ran.status.code(), String::from_utf8(ran.stderr).unwrap(), outputs)
    }
}

pub fn gzip(bytes: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes.as_ref()).unwrap();
    encoder.finish().unwrap()
}
