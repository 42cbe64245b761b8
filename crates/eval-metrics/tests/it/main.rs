//! The public interface against worked cases and slow, obvious methods.

mod bootstrap;
mod bounds;
mod by_hand;
mod privacy;
mod slow;
mod stored;

#[track_caller]
fn assert_close(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-12 * expected.abs().max(1.0),
        "{found} is not {expected}"
    );
}
