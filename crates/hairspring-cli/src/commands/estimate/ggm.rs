//! The estimate for a GGM parameter set.

use hairspring::hazmat::GgmParameters;
use serde_json::{Value, json};

use super::core_svp::{Attack, Problem, SMALLEST_BLOCK};

/// The security column of Tables 2 and 4 of the GGM paper.
const PAPER_TABLES: [(&str, u32); 15] = [
    ("ggm-d128-n5-m4-b4-w2", 145),
    ("ggm-d128-n6-m4-b2-w4", 131),
    ("ggm-d128-n5-m16-b4-w8", 133),
    ("ggm-d128-n5-m32-b4-w16", 133),
    ("ggm-d256-n3-m4-b4-w4", 167),
    ("ggm-d256-n3-m8-b4-w8", 167),
    ("ggm-d256-n3-m16-b4-w16", 167),
    ("ggm-d256-n3-m32-b4-w32", 167),
    ("ggm-d1-n640-m368-b3-w2", 135),
    ("ggm-d1-n672-m384-b3-w2", 143),
    ("ggm-d1-n704-m404-b3-w2", 152),
    ("ggm-d1-n736-m424-b2-w4", 131),
    ("ggm-d1-n768-m440-b2-w4", 137),
    ("ggm-d1-n800-m460-b1-w8", 129),
    ("ggm-d1-n800-m1840-b2-w16", 131),
];

/// Any parameters that the model can take, whether or not they define a function.
#[derive(Clone, Copy, Debug)]
pub struct Parameters {
    degree: u32,
    rank: u32,
    rows: u32,
    secret_bits: u32,
    tree_width: u32,
}

impl Parameters {
    /// Reads a long name, or says what is wrong with it.
    pub fn parse(name: &str) -> Result<Self, &'static str> {
        const FORM: &str = "a GGM name has the form ggm-dDEGREE-nRANK-mROWS-bBITS-wWIDTH";
        let mut fields = name.split('-').skip(1);
        let mut next = |letter: char| {
            let digits = fields
                .next()
                .and_then(|field| field.strip_prefix(letter))
                .ok_or(FORM)?;
            if digits.is_empty() || !digits.bytes().all(|byte| byte.is_ascii_digit()) {
                return Err(FORM);
            }
            let number = digits
                .parse()
                .ok()
                .filter(|number| (1..=1 << 16).contains(number));
            number.ok_or("every parameter must be from 1 to 65536")
        };
        let parameters = Self {
            degree: next('d')?,
            rank: next('n')?,
            rows: next('m')?,
            secret_bits: next('b')?,
            tree_width: next('w')?,
        };
        if fields.next().is_some() {
            Err(FORM)
        } else if parameters.dimension() > 1 << 16 {
            Err("the degree times the rank must be at most 65536")
        } else if parameters.secret_bits > 15 {
            Err("a secret's coefficients must have from 1 to 15 bits")
        } else if parameters.tree_width < 2 || !parameters.tree_width.is_power_of_two() {
            Err("the tree's width must be a power of two, at least 2")
        } else {
            Ok(parameters)
        }
    }

    fn name(self) -> String {
        let Self {
            degree,
            rank,
            rows,
            secret_bits,
            tree_width,
        } = self;
        format!("ggm-d{degree}-n{rank}-m{rows}-b{secret_bits}-w{tree_width}")
    }

    fn dimension(self) -> u64 {
        u64::from(self.degree) * u64::from(self.rank)
    }

    fn samples(self) -> u64 {
        u64::from(self.degree) * u64::from(self.rows)
    }

    fn depth(self) -> u32 {
        128u32.div_ceil(self.tree_width.ilog2())
    }

    /// `Σ i²/(2h)` over `i = -h..=h`, where `h = 2^(β-1)`: `2h + 1` values weighed as if they were `2h`.
    fn paper_variance(self) -> f64 {
        let h = f64::from(1u32 << (self.secret_bits - 1));
        (h + 1.0) * (2.0 * h + 1.0) / 6.0
    }

    /// That of `2^β` consecutive integers.
    fn true_variance(self) -> f64 {
        (f64::from(1u32 << (2 * self.secret_bits)) - 1.0) / 12.0
    }
}

/// Both attacks under one model of the noise.
struct Model {
    variance: f64,
    primal: Option<Attack>,
    dual: Attack,
}

/// To a tenth of a bit, which is already finer than the model.
fn tenths(bits: f64) -> f64 {
    (bits * 10.0).round() / 10.0
}

impl Model {
    fn new(parameters: Parameters, variance: f64) -> Self {
        let problem = Problem {
            dimension: parameters.dimension(),
            samples: parameters.samples(),
            variance,
        };
        Self {
            variance,
            primal: problem.primal(),
            dual: problem.dual(),
        }
    }

    fn cheapest(&self, cost: fn(Attack) -> f64) -> f64 {
        tenths(
            self.primal
                .map(cost)
                .into_iter()
                .fold(cost(self.dual), f64::min),
        )
    }

    fn bits(&self) -> f64 {
        self.cheapest(Attack::quantum_bits)
    }

    fn json(&self) -> Value {
        let attack = |attack: Attack| {
            json!({
                "block_size": attack.block_size,
                "samples": attack.samples,
                "classical_bits": tenths(attack.classical_bits()),
                "quantum_bits": tenths(attack.quantum_bits()),
            })
        };
        json!({"variance": self.variance, "primal": self.primal.map(attack), "dual": attack(self.dual)})
    }

    fn rows(&self, noise: &str) -> String {
        let row = |(name, attack): (&str, Option<Attack>)| {
            let cells = attack.map_or(["-"; 4].map(String::from), |attack| {
                let [classical, quantum] =
                    [attack.classical_bits(), attack.quantum_bits()].map(tenths);
                [
                    attack.block_size.to_string(),
                    attack.samples.to_string(),
                    format!("{classical:.1}"),
                    format!("{quantum:.1}"),
                ]
            });
            table_row(
                [noise, &self.variance.to_string(), name],
                cells.each_ref().map(|cell| &cell[..]),
            )
        };
        [("primal", self.primal), ("dual", Some(self.dual))]
            .map(row)
            .concat()
    }
}

fn table_row(
    [noise, variance, attack]: [&str; 3],
    [block, samples, classical, quantum]: [&str; 4],
) -> String {
    format!(
        "{noise:<8} {variance:>9}  {attack:<7} {block:>6} {samples:>8} {classical:>10} {quantum:>8}\n"
    )
}

/// Everything that the command says of one parameter set.
pub struct Estimate {
    parameters: Parameters,
    log2_outputs: f64,
    paper: Model,
    actual: Model,
}

impl Estimate {
    pub fn new(parameters: Parameters, log2_outputs: f64) -> Self {
        let paper = Model::new(parameters, parameters.paper_variance());
        let actual = Model::new(parameters, parameters.true_variance());
        Self {
            parameters,
            log2_outputs,
            paper,
            actual,
        }
    }

    fn paper_table_bits(&self) -> Option<u32> {
        let name = self.parameters.name();
        PAPER_TABLES
            .iter()
            .find(|(listed, _)| *listed == name)
            .map(|&(_, bits)| bits)
    }

    /// The GGM proof replaces one generator call for each level of the tree and each output.
    fn loss(&self) -> f64 {
        tenths(f64::from(self.parameters.depth()).log2() + self.log2_outputs)
    }

    fn after_loss(&self, model: &Model) -> f64 {
        tenths(model.bits() - self.loss()).max(0.0)
    }

    /// What would make the figures mislead.
    fn warnings(&self) -> Vec<String> {
        let Parameters {
            degree,
            rank,
            rows,
            secret_bits,
            tree_width,
        } = self.parameters;
        let mut warnings = Vec::new();
        let [d, n, m, beta, omega] =
            [degree, rank, rows, secret_bits, tree_width].map(|n| n as usize);
        if let Err(error) = GgmParameters::new(d, n, m, beta, omega) {
            warnings.push(format!("The library cannot compute this PRF ({error})."));
        }
        let mut attacks = self.actual.primal.into_iter().chain([self.actual.dual]);
        if attacks.any(Attack::is_cheapest_modelled) {
            warnings.push(format!(
                "The model starts at a block size of {SMALLEST_BLOCK}; a smaller one may do."
            ));
        }
        let search = (self.parameters.dimension() * u64::from(secret_bits)) as f64 / 2.0;
        if search < self.actual.bits() {
            warnings.push(format!(
                "A quantum search for the secret is cheaper than either attack: {search} bits."
            ));
        }
        warnings
    }

    pub fn json(&self) -> Value {
        let parameters = self.parameters;
        json!({
            "parameters": {
                "name": parameters.name(),
                "degree": parameters.degree,
                "rank": parameters.rank,
                "rows": parameters.rows,
                "secret_bits": parameters.secret_bits,
                "tree_width": parameters.tree_width,
                "tree_depth": parameters.depth(),
                "lwe_dimension": parameters.dimension(),
                "lwe_samples": parameters.samples(),
            },
            "paper_table_bits": self.paper_table_bits(),
            "paper_model_bits": self.paper.bits(),
            "quantum_core_svp_bits": self.actual.bits(),
            "classical_core_svp_bits": self.actual.cheapest(Attack::classical_bits),
            "paper_model": self.paper.json(),
            "true_model": self.actual.json(),
            "log2_outputs": self.log2_outputs,
            "reduction_loss_bits": self.loss(),
            "paper_model_bits_after_loss": self.after_loss(&self.paper),
            "quantum_bits_after_loss": self.after_loss(&self.actual),
            "warnings": self.warnings(),
        })
    }

    pub fn text(&self) -> String {
        let parameters = self.parameters;
        let mut text = format!(
            "{} reduces to {}, taken as LWE modulo 2^16\nin dimension {}, with up to {} samples.\n\n",
            parameters.name(),
            if parameters.degree == 1 {
                "LWR"
            } else {
                "module-LWR"
            },
            parameters.dimension(),
            parameters.samples(),
        );
        text += &table_row(
            ["NOISE", "VARIANCE", "ATTACK"],
            ["BLOCK", "SAMPLES", "CLASSICAL", "QUANTUM"],
        );
        text += &(self.paper.rows("paper's") + &self.actual.rows("true"));

        let outputs = tenths(self.log2_outputs);
        let table = self.paper_table_bits();
        let rows = [
            (
                "the cheaper quantum attack".into(),
                table.map(f64::from),
                self.paper.bits(),
                self.actual.bits(),
            ),
            (
                format!("the PRF, for 2^{outputs} outputs"),
                table.map(|bits| (f64::from(bits) - self.loss()).max(0.0)),
                self.after_loss(&self.paper),
                self.after_loss(&self.actual),
            ),
        ];
        text += &format!(
            "\n{:<28} PAPER'S TABLE  PAPER'S NOISE  TRUE NOISE\n",
            "BITS"
        );
        for (what, table, paper, actual) in rows {
            let table = table.map_or("-".into(), |bits| tenths(bits).to_string());
            text += &format!("{what:<28} {table:>13} {paper:>14.1} {actual:>11.1}\n");
        }
        text += &format!(
            "\nCosts are log2, in the core-SVP model. The reduction loses {} bits: log2 of the tree's\n\
             {} levels times the outputs. Plan on the true noise.\n",
            self.loss(),
            parameters.depth(),
        );
        self.warnings()
            .iter()
            .fold(text, |text, warning| text + "Warning: " + warning + "\n")
    }
}
