//! The SPRING PRFs against the reference.

use hairspring::{Prf, hazmat};
use hairspring_reference::{self as reference, names::spring_prfs};

use crate::support::{EXTREME_FILLS, Random, assert_same, on_each_backend};

fn input_len(name: &str) -> usize {
    if name.contains("-128") { 16 } else { 8 }
}

/// Compares all three ways to evaluate with the reference, at concatenated inputs.
fn check(name: &str, key: &[u8], inputs: &[u8]) {
    let each_input = inputs.chunks(input_len(name));
    let expected: Vec<_> = each_input
        .clone()
        .map(|x| reference::prf(name, key, x))
        .collect();
    for (backend, prf) in on_each_backend(|| hazmat::prf(name, key).unwrap()) {
        for (input, expected) in each_input.clone().zip(&expected) {
            for evaluate in [Prf::evaluate, Prf::evaluate_secret] {
                let mut output = vec![0xa5; prf.output_len()];
                evaluate(&prf, input, &mut output).unwrap();
                assert_same(
                    &output,
                    expected,
                    format_args!("{name}, {backend}, {input:02x?}"),
                );
            }
        }
        let mut outputs = vec![0xa5; expected.len() * prf.output_len()];
        prf.evaluate_many(inputs, &mut outputs).unwrap();
        assert_same(
            &outputs,
            &expected.concat(),
            format_args!("{name}, {backend}, many"),
        );
    }
}

#[test]
fn random_inputs() {
    for name in &spring_prfs() {
        let mut random = Random::new(name);
        check(
            name,
            &random.expanded_key(name),
            &random.bytes(100 * input_len(name)),
        );
    }
}

#[test]
fn each_input_bit_selects_its_own_unit() {
    for name in &spring_prfs() {
        let len = input_len(name);
        let input = |bit: usize| (1u128 << bit).to_be_bytes()[16 - len..].to_vec();
        let mut inputs: Vec<u8> = (0..8 * len).flat_map(input).collect();
        inputs.extend([vec![0; len], vec![0xff; len]].concat());
        check(name, &Random::new(name).expanded_key(name), &inputs);
    }
}

#[test]
fn extreme_keys() {
    for name in &spring_prfs() {
        let mut inputs = Random::new(name).bytes(8 * input_len(name));
        inputs.extend(vec![0xff; input_len(name)]);
        for fill in EXTREME_FILLS {
            check(
                name,
                &vec![fill; reference::expanded_key_len(name)],
                &inputs,
            );
        }
    }
}

#[test]
fn batches_of_every_size() {
    for name in ["spring-bch-64", "spring-crt-128", "spring-rs-prf-128-p8"] {
        let mut random = Random::new(name);
        let (key, inputs) = (
            random.expanded_key(name),
            random.bytes(130 * input_len(name)),
        );
        let outputs = inputs
            .chunks(input_len(name))
            .map(|x| reference::prf(name, &key, x));
        let expected = outputs.collect::<Vec<_>>().concat();
        for (backend, prf) in on_each_backend(|| hazmat::prf(name, &key).unwrap()) {
            for count in (0..=66).chain(127..=130) {
                let mut outputs = vec![0xa5; count * prf.output_len()];
                prf.evaluate_many(&inputs[..count * prf.input_len()], &mut outputs)
                    .unwrap();
                let context = format_args!("{name}, {backend}, {count} inputs");
                assert_same(&outputs, &expected[..outputs.len()], context);
            }
        }
    }
}

#[test]
fn a_short_rs_output_is_padded_with_zero_symbols() {
    for kept in [0, 1, 63, 95, 96, 97] {
        // With every other unit 1, the product is `a`, of which the last `kept` coefficients count.
        let mut random = Random::new(kept);
        let coefficient = |j: usize| {
            if j < 128 - kept {
                256
            } else {
                random.below(256) as u16
            }
        };
        let a = crate::steps::some_unit_like(coefficient);
        for name in spring_prfs().iter().filter(|name| name.contains("-rs-")) {
            let mut key = a.to_vec();
            key.resize(reference::expanded_key_len(name), 0);
            check(name, &key, &vec![0x5a; input_len(name)]);
        }
    }
}
