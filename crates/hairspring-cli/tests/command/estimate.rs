//! `estimate`.

use hairspring::Algorithm;
use serde_json::{Value, json};

use crate::sandbox::Sandbox;

const PAGE: &str = include_str!("../../../../docs/estimates.md");

/// The GGM paper's Tables 2 and 4, in their own order: d, m, n, log B, security and ω.
const TABLES: [[u32; 6]; 15] = [
    [128, 4, 5, 4, 145, 2],
    [128, 4, 6, 2, 131, 4],
    [128, 16, 5, 4, 133, 8],
    [128, 32, 5, 4, 133, 16],
    [256, 4, 3, 4, 167, 4],
    [256, 8, 3, 4, 167, 8],
    [256, 16, 3, 4, 167, 16],
    [256, 32, 3, 4, 167, 32],
    [1, 368, 640, 3, 135, 2],
    [1, 384, 672, 3, 143, 2],
    [1, 404, 704, 3, 152, 2],
    [1, 424, 736, 2, 131, 4],
    [1, 440, 768, 2, 137, 4],
    [1, 460, 800, 1, 129, 8],
    [1, 1840, 800, 2, 131, 16],
];

fn estimate(arguments: &str) -> Value {
    let run = Sandbox::new().run(&format!("estimate --json {arguments}"));
    serde_json::from_str(&run.succeeds().stdout()).unwrap()
}

fn number(object: &Value, pointer: &str) -> f64 {
    object
        .pointer(pointer)
        .and_then(Value::as_f64)
        .expect(pointer)
}

#[test]
fn the_papers_model_lands_just_above_its_tables() {
    for [d, m, n, beta, security, omega] in TABLES {
        let name = format!("ggm-d{d}-n{n}-m{m}-b{beta}-w{omega}");
        let object = estimate(&name);
        assert_eq!(object["paper_table_bits"], security, "{name}");
        assert_eq!(object["offered"], m % omega == 0, "{name}");
        let [paper, quantum, classical] = [
            "/paper_model_bits",
            "/quantum_core_svp_bits",
            "/classical_core_svp_bits",
        ]
        .map(|field| number(&object, field));
        assert!(
            (0.0..=5.0).contains(&(paper - f64::from(security))),
            "{name}: {paper}"
        );
        assert!(quantum < paper && quantum < classical, "{name}");
        let row = format!("| `{name}` | {security} | {paper:.1} | {quantum:.1} | {classical:.1} |");
        assert!(PAGE.contains(&row), "docs/estimates.md lacks {row}");
    }
}

#[test]
fn the_true_variance_costs_what_the_specification_says() {
    for (name, variances, lost) in [
        ("ggm-mlwr", [25.5, 21.25], 3.0..4.0),
        ("ggm-lwr", [2.5, 1.25], 10.0..11.5),
    ] {
        let object = estimate(name);
        let both = |field| {
            ["paper_model", "true_model"].map(|model| number(&object, &format!("/{model}/{field}")))
        };
        assert_eq!(both("variance"), variances);
        let [paper, actual] = both("primal/quantum_bits");
        assert!(
            lost.contains(&(paper - actual)),
            "{name}: {paper} and {actual}"
        );
        let [_, dual] = both("dual/quantum_bits");
        assert_eq!(object["quantum_core_svp_bits"], actual.min(dual));
    }
}

#[test]
fn the_reduction_loses_the_depth_times_the_outputs() {
    // The paper: 167 bits leave 128 after 2^34 outputs.
    let object = estimate("--outputs 2^34 ggm-mlwr");
    assert_eq!(object["reduction_loss_bits"], 167.0 - 128.0);
    let left = number(&object, "/quantum_core_svp_bits") - 39.0;
    assert!((number(&object, "/quantum_bits_after_loss") - left).abs() < 0.01);
    assert_eq!(estimate("--outputs 17179869184 ggm-mlwr"), object);
    assert_eq!(estimate("ggm-lwr")["reduction_loss_bits"], 5.0);
    assert_eq!(
        estimate("--outputs 8 ggm-d128-n5-m4-b4-w2")["reduction_loss_bits"],
        10.0
    );
    assert_eq!(
        estimate("--outputs 2^128 ggm-lwr")["quantum_bits_after_loss"],
        0.0
    );
}

#[test]
fn sets_that_are_not_offered() {
    let bits = |name| number(&estimate(name), "/quantum_core_svp_bits");
    assert!(bits("ggm-d256-n2-m16-b4-w16") < bits("lae-mlwr"));
    assert!(bits("lae-mlwr") < bits("ggm-d256-n4-m32-b4-w16"));
    let sound = estimate("ggm-d256-n4-m32-b4-w16");
    assert_eq!(
        [&sound["paper_table_bits"], &sound["warnings"]],
        [&Value::Null, &json!([])]
    );

    let warned = [
        ("ggm-d1-n800-m460-b1-w8", "must divide"),
        ("ggm-d1-n1-m1-b1-w2", "a smaller one may do"),
        ("ggm-d1-n40-m1-b15-w2", "search for the secret"),
        ("ggm-d65536-n1-m65536-b15-w65536", "cannot compute"),
        ("ggm-d1-n65536-m1-b1-w2", "cannot compute"),
    ];
    for (name, warning) in warned {
        assert!(bits(name) > 0.0);
        assert!(
            estimate(name)["warnings"].to_string().contains(warning),
            "{name}"
        );
        let text = Sandbox::new()
            .run(&format!("estimate {name}"))
            .succeeds()
            .stdout();
        assert!(text.contains(warning), "{text}");
    }
}

#[test]
fn spring_has_published_attacks_and_no_reduction() {
    for name in Algorithm::all().map(|algorithm| algorithm.name()) {
        let (object, reduces) = (
            estimate(name),
            name.starts_with("ggm-") || name == "lae-mlwr",
        );
        assert_eq!(object["has_reduction"], reduces, "{name}");
        assert_eq!(
            object["quantum_core_svp_bits"].is_null(),
            !reduces,
            "{name}"
        );
        for field in object.as_object().unwrap().keys() {
            assert!(
                PAGE.contains(&format!("`{field}`")),
                "docs/estimates.md lacks {field}"
            );
        }
    }
    let costs = [
        ("spring-crt-128", "2^104"),
        ("lae2", "2^130"),
        ("lae-rs", "2^78"),
        ("spring-rs-64-p2-d16", "2^163"),
        ("spring-rs-prf-128-p8", "2^97"),
        ("spring-bch-64", "2^430"),
    ];
    for (name, cost) in costs {
        let text = Sandbox::new()
            .run(&format!("estimate {name}"))
            .succeeds()
            .stdout();
        assert!(
            text.contains("no reduction covers") && text.contains(cost),
            "{text}"
        );
    }
}

#[test]
fn the_page_shows_what_the_command_prints() {
    let text = Sandbox::new()
        .run("estimate --outputs 2^30 ggm-mlwr")
        .succeeds()
        .stdout();
    assert!(PAGE.contains(&text), "{text}");
}

#[test]
fn wrong_usage_names_the_cause() {
    let sandbox = Sandbox::new();
    for (arguments, cause) in [
        ("ggm-mlwe", "ggm-mlwr"),
        ("ggm-d256-n3", "has the form"),
        ("ggm-d256-n3-m16-b4-w16-x1", "has the form"),
        ("ggm-d256-m16-n3-b4-w16", "has the form"),
        ("ggm-d0-n3-m16-b4-w16", "from 1 to 65536"),
        ("ggm-d1-n99999999999999999999-m16-b4-w16", "from 1 to 65536"),
        ("ggm-d65536-n65536-m16-b4-w16", "at most 65536"),
        ("ggm-d256-n3-m16-b16-w16", "1 to 15 bits"),
        ("ggm-d256-n3-m16-b4-w1", "power of two"),
        ("--outputs 0 ggm-mlwr", "from 1 to 2^128"),
        ("--outputs 2^129 ggm-mlwr", "from 1 to 2^128"),
        ("--outputs 2^nan ggm-mlwr", "from 1 to 2^128"),
    ] {
        sandbox
            .run(&format!("estimate {arguments}"))
            .fails_as_usage(cause);
    }
}
