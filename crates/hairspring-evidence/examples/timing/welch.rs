//! The statistics of "Dude, is my code constant time?" (Reparaz, Balasch and Verbauwhede).

/// A time in nanoseconds, and whether its input was of the fixed class.
pub type Sample = (u32, bool);

/// The shares of the fastest samples that are tested. Cropping removes interruptions, which would
/// drown a small difference.
const CROPS: [f64; 7] = [0.1, 0.25, 0.5, 0.75, 0.9, 0.99, 1.0];

/// The mean of one class, and the variance of that mean.
fn moments(samples: &[Sample], class: bool) -> (f64, f64) {
    let times = || {
        samples
            .iter()
            .filter(|s| s.1 == class)
            .map(|s| f64::from(s.0))
    };
    let count = times().count() as f64;
    let mean = times().sum::<f64>() / count;
    let variance = times().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0);
    (mean, variance / count)
}

/// The largest of Welch's `|t|` over the crops. It is infinite if one class is always the slower.
pub fn largest_t(samples: &mut [Sample]) -> f64 {
    samples.sort_unstable_by_key(|&(time, _)| time);
    let t = |share: f64| {
        // Equal times stay together, so that their order cannot matter.
        let limit = samples[((samples.len() - 1) as f64 * share) as usize].0;
        let kept = &samples[..samples.partition_point(|&(time, _)| time <= limit)];
        let [(fixed, a), (random, b)] = [true, false].map(|class| moments(kept, class));
        match (fixed - random).abs() {
            0.0 => 0.0,
            gap if (gap + a + b).is_nan() => f64::INFINITY,
            gap => gap / (a + b).sqrt(),
        }
    };
    CROPS.into_iter().map(t).fold(0.0, f64::max)
}
