mod core_svp;
mod ggm;
mod spring;

use clap::Args;
use hairspring::Algorithm;
use hairspring::hazmat::GgmParameters;

use crate::failure::Result;
use crate::output::print;

/// Estimate the cost of the best known attacks on an algorithm
///
/// For GGM: the primal and dual lattice attacks in the core-SVP model, and what the reduction
/// loses. For SPRING, whose parameters no reduction covers: the published attacks.
#[derive(Args)]
#[command(after_help = "\
Examples:
  hairspring estimate --outputs 2^30 ggm-mlwr
  hairspring estimate --json ggm-d256-n4-m16-b3-w16
  hairspring estimate spring-crt-128")]
pub struct Estimate {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// How many GGM outputs one key gives, as a number or as 2^N
    #[arg(long, value_name = "COUNT", default_value = "1", value_parser = log2_of_count)]
    outputs: f64,
    /// An algorithm, or any ggm-dDEGREE-nRANK-mROWS-bBITS-wWIDTH, whether offered or not
    #[arg(value_name = "ALGORITHM", value_parser = Subject::parse)]
    subject: Subject,
}

fn log2_of_count(text: &str) -> std::result::Result<f64, &'static str> {
    let log2 = match text.strip_prefix("2^") {
        Some(exponent) => exponent.parse::<f64>().ok(),
        None => text.parse::<u128>().ok().map(|count| (count as f64).log2()),
    };
    log2.filter(|log2| (0.0..=128.0).contains(log2))
        .ok_or("expected a count from 1 to 2^128, such as 1000000 or 2^30")
}

#[derive(Clone)]
enum Subject {
    /// A name, and the GGM PRF that it is or is built on.
    Ggm(String, ggm::Parameters),
    Spring(Algorithm),
}

impl Subject {
    fn parse(name: &str) -> std::result::Result<Self, String> {
        let ggm = |name: &str, prf: &str| Ok(Self::Ggm(name.into(), ggm::Parameters::parse(prf)?));
        match name
            .parse::<Algorithm>()
            .map(|algorithm| (algorithm, algorithm.name()))
        {
            Ok((_, name @ "lae-mlwr")) => ggm(name, &GgmParameters::MLWR.to_string()),
            Ok((_, name)) if name.starts_with("ggm-") => ggm(name, name),
            Ok((algorithm, _)) => Ok(Self::Spring(algorithm)),
            Err(_) if name.starts_with("ggm-d") => ggm(name, name),
            Err(error) => Err(error.to_string()),
        }
    }
}

impl Estimate {
    pub fn run(self) -> Result {
        let (name, text, mut object) = match &self.subject {
            Subject::Ggm(name, parameters) => {
                let estimate = ggm::Estimate::new(*parameters, self.outputs);
                (&name[..], estimate.text(), estimate.json())
            }
            Subject::Spring(algorithm) => {
                let name = algorithm.name();
                (
                    name,
                    spring::text(name, algorithm.standing()),
                    spring::json(name),
                )
            }
        };
        let offered = name.parse::<Algorithm>().ok();
        object["algorithm"] = name.into();
        object["offered"] = offered.is_some().into();
        object["standing"] = offered.map(|algorithm| algorithm.standing()).into();
        object["has_reduction"] = matches!(self.subject, Subject::Ggm(..)).into();
        print(
            if self.json {
                format!("{object:#}\n")
            } else {
                text
            },
            &[],
        )
    }
}
