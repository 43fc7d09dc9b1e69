//! The paths that a processor with a carry-less multiply would never take by itself.
//! No emulator at hand has NEON without PMULL, so this is that path's only test.

use hairspring_reference::vectors::{cases, pattern};

use super::{Backend, Cpu};
use crate::{AnyAead, hazmat};

/// Runs `check` on each back end that can do without its optional multiply, without it.
fn without_optional_multiplies(check: impl Fn(Cpu)) {
    let can_do_without = |cpu: &Cpu| !cpu.optional_clmul() && cpu.backend() != Backend::Avx512;
    for cpu in Cpu::all().into_iter().filter(can_do_without) {
        cpu.pretend();
        check(cpu);
    }
}

#[test]
fn aead_vectors() {
    without_optional_multiplies(|cpu| {
        for case in cases("aead") {
            let aead = AnyAead::new(case.algorithm(), &case.bytes("key")).unwrap();
            let associated = pattern(case.number("associated_length"));
            let message = pattern(case.number("message_length"));
            let sealed = aead.seal(&case.bytes("nonce"), &associated, &message);
            case.assert_output(&sealed.unwrap(), cpu.backend());
        }
    });
}

#[test]
fn spring_vectors() {
    let spring = |file| {
        cases(file)
            .into_iter()
            .filter(|case| case.algorithm().starts_with("spring"))
    };
    without_optional_multiplies(|cpu| {
        for case in spring("prf") {
            let prf = hazmat::prf(case.algorithm(), &case.expanded_key()).unwrap();
            let mut output = std::vec![0; prf.output_len()];
            prf.evaluate(&case.bytes("input"), &mut output).unwrap();
            case.assert_output(&output, cpu.backend());
        }
        for case in spring("keystream") {
            let (name, nonce) = (case.algorithm(), case.bytes("nonce"));
            let mut stream = hazmat::keystream(name, &case.expanded_key(), &nonce).unwrap();
            hazmat::seek_block(&mut stream, case.first_block()).unwrap();
            let mut output = std::vec![0; case.number("length")];
            stream.fill(&mut output).unwrap();
            case.assert_output(&output, cpu.backend());
        }
    });
}
