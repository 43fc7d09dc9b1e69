//! What is published about SPRING, whose parameters no reduction covers.

use serde_json::{Value, json};

const SPRING: &str = "SPRING: Fast Pseudorandom Functions from Rounded Ring Products";
const STRETCHING: &str = "Fast Lattice-Based Encryption: Stretching SPRING";

struct Attack {
    cost_bits: u32,
    description: &'static str,
    source: &'static str,
}

/// The attacks on the SPRING variant that this algorithm is, or is built on.
fn attacks(name: &str) -> Vec<Attack> {
    let attack = |cost_bits, description, source| Attack {
        cost_bits,
        description,
        source,
    };
    if name.starts_with("spring-bch-") {
        return vec![attack(
            430,
            "at least: lattice reduction, if the s_i leak",
            STRETCHING,
        )];
    }
    if name.starts_with("spring-rs-") || name == "lae-rs" {
        let alphabet = name
            .split('-')
            .find(|field| ["p2", "p4", "p8"].contains(field));
        let cost_bits = match alphabet {
            Some("p2") => 163,
            Some("p4") => 124,
            Some("p8") => 97,
            _ => 78,
        };
        return vec![attack(
            cost_bits,
            "BKW, if the s_i leak; the paper analyses 64-bit inputs only",
            STRETCHING,
        )];
    }
    vec![
        attack(
            126,
            "a distinguisher that cancels the product modulo 2, with 2^119 queries",
            SPRING,
        ),
        attack(
            104,
            "the same, corrected, with asymptotically fast matrix multiplication",
            STRETCHING,
        ),
        attack(
            130,
            "the same, corrected, with Strassen's matrix multiplication",
            STRETCHING,
        ),
    ]
}

pub fn json(name: &str) -> Value {
    let describe = |attack: &Attack| json!({"cost_bits": attack.cost_bits, "description": attack.description, "source": attack.source});
    json!({
        "paper_model_bits": null,
        "quantum_core_svp_bits": null,
        "published_attacks": attacks(name).iter().map(describe).collect::<Value>(),
    })
}

pub fn text(name: &str, standing: &str) -> String {
    let mut text = format!(
        "{name}: no reduction covers these parameters, so there is no lattice estimate.\n\
         Standing: {standing}\n\nPublished attacks (classical):\n"
    );
    for Attack {
        cost_bits,
        description,
        source,
    } in attacks(name)
    {
        text += &format!("  2^{cost_bits:<4} {description}\n         \"{source}\"\n");
    }
    text
}
