//! Training settings.

use crate::Error;

/// Bytes of kernel values held unless the caller says otherwise: 1 GiB, enough for the Gram
/// matrix of 14,000 rows.
pub const DEFAULT_MEMORY_BUDGET: usize = 1 << 30;

/// The settings of one training call.
///
/// Training minimises `½‖w‖² + Σ Cᵢ·max(0, 1 − yᵢ(w·xᵢ + b))` over `w` and `b`, where `yᵢ` is
/// ±1 and `Cᵢ` is `cost` times the weight of the example's class.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Params {
    /// The price of one unit of hinge loss; LIBSVM's `-c`.
    pub cost: f64,
    /// Multiplies the cost of positives; LIBSVM's `-w1`.
    pub positive_weight: f64,
    /// Multiplies the cost of negatives; LIBSVM's `-w-1`.
    pub negative_weight: f64,
    /// The largest [violation](crate::Convergence::violation) accepted, in units of score;
    /// LIBSVM's `-e`. Scores are independent of the batch only to within about this much.
    pub tolerance: f64,
    /// Solver steps after which a model is returned as not converged.
    pub max_iterations: u64,
}

impl Params {
    /// The given cost, class weights of 1, a tolerance of 1e-9 and at most 10 million steps.
    pub fn new(cost: f64) -> Self {
        Self {
            cost,
            positive_weight: 1.0,
            negative_weight: 1.0,
            tolerance: 1e-9,
            max_iterations: 10_000_000,
        }
    }

    /// The bound `Cᵢ` of one class.
    pub(crate) fn bound(&self, positive: bool) -> f64 {
        self.cost
            * if positive {
                self.positive_weight
            } else {
                self.negative_weight
            }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let settings = [
            ("cost", self.cost),
            ("positive_weight", self.positive_weight),
            ("negative_weight", self.negative_weight),
            ("cost times positive_weight", self.bound(true)),
            ("cost times negative_weight", self.bound(false)),
            ("tolerance", self.tolerance),
        ];
        match settings
            .into_iter()
            .find(|(_, value)| !(value.is_finite() && *value > 0.0))
        {
            Some((name, value)) => Err(Error::Setting { name, value }),
            None => Ok(()),
        }
    }
}

/// A memory budget in bytes, divided among the things that hold kernel values.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Budget(pub usize);

impl Budget {
    /// Whether a Gram matrix fits in the three quarters set aside for it.
    pub fn holds_gram(self, rows: usize) -> bool {
        rows.saturating_mul(rows) <= self.0 / size_of::<f32>() / 4 * 3
    }

    /// Values allowed in each of a thread's three buffers: the batch's products, a working set's
    /// Gram matrix and the solver's row cache.
    pub fn buffer_values(self, rows: usize) -> usize {
        let gram = if self.holds_gram(rows) {
            rows * rows
        } else {
            0
        };
        (self.0 / size_of::<f32>() - gram) / (3 * rayon::current_num_threads())
    }
}
