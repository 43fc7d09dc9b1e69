//! Every pseudorandom function, at one input and at many.

use hairspring::{Algorithm, Prf};

fn main() -> Result<(), hairspring::Error> {
    let key = hairspring::generate_key()?;
    for algorithm in Algorithm::all().filter(|algorithm| algorithm.is_prf()) {
        let prf = Prf::new(algorithm.name(), &*key)?;
        let input = vec![0x5a; prf.input_len()];
        let mut output = vec![0; prf.output_len()];
        prf.evaluate(&input, &mut output)?;
        println!(
            "{algorithm:26} {:5} bytes: {:02x?}",
            output.len(),
            &output[..8]
        );
    }

    // `evaluate` lets a GGM PRF's input show in its timing; `evaluate_secret` does not.
    let prf = Prf::new("ggm-mlwr", &*key)?;
    let inputs = [1u128, 2, 3].map(u128::to_be_bytes);
    let mut outputs = vec![0; inputs.len() * prf.output_len()];
    prf.evaluate_many(inputs.as_flattened(), &mut outputs)?;
    let mut first = vec![0; prf.output_len()];
    prf.evaluate_secret(&inputs[0], &mut first)?;
    assert!(outputs.starts_with(&first));
    Ok(())
}
