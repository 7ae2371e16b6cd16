//! Each fit and test against a naive twin, and against theory.

mod association;
mod blup;
mod calibration;
mod naive;
mod reml;
mod simulate;

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "{found} should be {expected} ± {tolerance}");
}
